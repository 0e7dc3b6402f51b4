import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';

/** Runs programs in a folder with the given Node first on PATH, and without what `npm run` adds of this checkout. */
export function shellIn(cwd, node = process.execPath) {
  async function run(program, args, { input = '', env: more } = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|_prefix$|^NODE_/.test(name));
    const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.endsWith('node_modules/.bin'));
    const PATH = [dirname(node), join(cwd, 'node_modules/.bin'), ...folders].join(delimiter);
    const child = spawn(program, args, { cwd, env: { ...Object.fromEntries(inherited), PATH, ...more } });
    // A command that never reads its input closes the pipe early.
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, stdout, stderr };
  }
  async function npm(...args) {
    const { code, stdout, stderr } = await run('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline']);
    expect(code, stderr).toBe(0);
    return stdout;
  }
  return { cwd, run, npm };
}

/** A new project that holds the examples and the type fixtures, with the packages installed. */
export async function projectWith(packages, cwd, node = process.execPath) {
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true, "type": "module" }');
  for (const folder of ['examples', 'test/package/fixtures']) cpSync(folder, cwd, { recursive: true });
  const project = shellIn(cwd, node);
  await project.npm('install', ...packages);
  return project;
}
