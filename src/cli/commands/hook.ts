import { Argument, type Command } from 'commander';
import { type Agent, AGENTS } from '../../adapters/hooks/hosts/index.ts';
import { runHook } from '../../adapters/hooks/run.ts';
import { printable } from '../../text/terminal.ts';
import { configOption, positiveInteger } from '../options.ts';

export function register(program: Command): void {
  program
    .command('hook')
    .description("answer one of an agent's events, given as JSON on standard input")
    .addArgument(new Argument('<agent>').choices(AGENTS))
    .option('--deadline <seconds>', "block after this long; keep it under the agent's own time-out", positiveInteger)
    .addOption(configOption())
    .action(async (agent: Agent, options: { config?: string; deadline?: number }) => {
      const { code, stdout, stderr } = await runHook(agent, process.stdin, options);
      if (stdout) process.stdout.write(`${stdout}\n`);
      if (stderr) process.stderr.write(`${printable(stderr)}\n`);
      process.exitCode = code;
    });
}
