import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { scratch } from './files.ts';

export const bin = fileURLToPath(new URL('../dist/taintline.cjs', import.meta.url));

/** Runs the built command line. */
export async function taintline(args, { cwd = scratch(), env = {}, input = '' } = {}) {
  const child = spawn(process.execPath, [bin, ...args], { cwd, env: { ...process.env, ...env } });
  // A command that never reads its input closes the pipe early.
  child.stdin.on('error', () => {}).end(input);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const [stdout, stderr, code] = await Promise.all([text(child.stdout), text(child.stderr), closed]);
  return { code, stdout, stderr };
}
