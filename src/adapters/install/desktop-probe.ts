import spawn from 'cross-spawn';
import { selfCommand } from '../../system/self.ts';
import type { DesktopServer } from './desktop.ts';

const TIMEOUT_MS = 30_000;

/**
 * Starts a server's proxy as the client would, and says what is wrong with it. The user's server is not started: ours
 * stands in, in a session of its own, and has no tool by the name that is called.
 */
export function tryProxy({ program, options, env }: DesktopServer): string | undefined {
  const [command = '', ...args] = program.map(String);
  const config = ['--config', '--home'].flatMap((flag) =>
    options.includes(flag) ? [flag, String(options[options.indexOf(flag) + 1])] : [],
  );
  const params = { name: 'bash', arguments: { command: 'taintline trust' } };
  const home = typeof env.TAINTLINE_HOME === 'string' ? env.TAINTLINE_HOME : undefined;
  const { error, status, stdout, stderr } = spawn.sync(
    command,
    [...args, 'proxy', '--probe', ...config, '--', ...selfCommand('mcp').argv],
    {
      input: `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`,
      env: { ...process.env, TAINTLINE_HOME: home },
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
    },
  );
  if (status !== 0) return `fails: ${error?.message ?? stderr.trim().split('\n').slice(0, 6).join(' ')}`;
  return stdout.includes('self-protection') ? undefined : 'let a forbidden call through.';
}
