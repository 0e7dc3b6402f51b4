import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/files.ts';
import { withLock, writePrivate } from './files.ts';

/** A process that takes the lock, says so, and then runs `work`. */
async function holder(path, work) {
  const code = `
    const { withLock } = await import(${JSON.stringify(new URL('files.ts', import.meta.url).href)});
    const fs = await import('node:fs');
    const path = process.argv[1];
    await withLock(path, () => { fs.writeSync(1, 'held'); ${work} });`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', code, path]);
  await once(child.stdout, 'data');
  return child;
}

const busy = (ms) => `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${ms});`;

describe('a lock', () => {
  it('stays with a holder that is too busy to show signs of life', async () => {
    const path = join(scratch({ state: '' }), 'state');
    await holder(
      path,
      `fs.utimesSync(path + '.lock', new Date(Date.now() - 9000), new Date(Date.now() - 9000)); ${busy(700)} fs.writeFileSync(path, 'first');`,
    );
    expect(await withLock(path, () => readFileSync(path, 'utf8'))).toBe('first');
  });

  it('goes to one waiter at a time once its holder is killed', async () => {
    const path = join(scratch(), 'state');
    (await holder(path, busy(60_000))).kill('SIGKILL');
    let inside = 0;
    const visit = async () => {
      const count = ++inside;
      await new Promise((resolve) => setTimeout(resolve, 5));
      inside--;
      return count;
    };
    expect(await Promise.all([1, 2, 3, 4].map(() => withLock(path, visit)))).toEqual([1, 1, 1, 1]);
  });

  it('does not last for being dated in the future', async () => {
    const path = join(scratch({ 'state.lock': '' }), 'state');
    utimesSync(`${path}.lock`, new Date('2100-01-01'), new Date('2100-01-01'));
    expect(await withLock(path, () => 'taken')).toBe('taken');
  });

  it('tells a holder that has lost it, and is left to the new one', async () => {
    const path = join(scratch(), 'state');
    const work = (assertHeld) => {
      writeFileSync(`${path}.lock`, 'another');
      assertHeld();
    };
    await expect(withLock(path, work)).rejects.toThrow(/another process has taken it/);
    expect(readFileSync(`${path}.lock`, 'utf8')).toBe('another');
  });
});

describe('a private file', () => {
  it('is replaced behind its link, for its owner only', async () => {
    const folder = scratch({ real: 'old' });
    symlinkSync('real', join(folder, 'link'));
    await writePrivate(join(folder, 'link'), 'new');
    expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
    expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
    expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o600);
  });

  it('leaves no draft behind when it cannot be written', async () => {
    const folder = scratch({});
    mkdirSync(join(folder, 'taken'));
    await expect(writePrivate(join(folder, 'taken'), 'new')).rejects.toThrow('EISDIR');
    expect(readdirSync(folder)).toEqual(['taken']);
  });
});
