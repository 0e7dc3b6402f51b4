import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratch } from '../../test/files.ts';
import { loadCompiled } from './code-cache.ts';
import { writePrivate } from './files.ts';
import { homePath } from './home.ts';

const MAIN = "exports.answer = () => require('./part.cjs').value;";

async function run(folder, work = 'work') {
  const program = loadCompiled(join(folder, 'main.cjs'), 'test');
  const answer = program.exports.answer();
  await program.keep(work, writePrivate);
  return answer;
}

test('the cache is written once for each kind of work', async () => {
  const folder = scratch({ 'main.cjs': MAIN, 'part.cjs': 'exports.value = 1;' });
  const written = () => statSync(homePath('compiled', 'test')).ino;
  await run(folder);
  const first = written();
  expect(await run(folder)).toBe(1);
  expect(written()).toBe(first);
  await run(folder, 'other work');
  expect(written()).not.toBe(first);
});

test("another build of the same length is not run from the first one's cache", async () => {
  expect(await run(scratch({ 'main.cjs': MAIN, 'part.cjs': 'exports.value = 1;' }))).toBe(1);
  expect(await run(scratch({ 'main.cjs': MAIN, 'part.cjs': 'exports.value = 2;' }))).toBe(2);
});

test.each([0, 30, -40])('a cache that is cut at byte %i only costs time', async (end) => {
  const folder = scratch({ 'main.cjs': MAIN, 'part.cjs': 'exports.value = 1;' });
  await run(folder);
  writeFileSync(homePath('compiled', 'test'), readFileSync(homePath('compiled', 'test')).subarray(0, end));
  expect(await run(folder)).toBe(1);
});

test('a cache whose index is damaged only costs time', async () => {
  const folder = scratch({ 'main.cjs': MAIN, 'part.cjs': 'exports.value = 1;' });
  await run(folder);
  const path = homePath('compiled', 'test');
  writeFileSync(path, readFileSync(path, 'latin1').replace('"chunks"', '\0\0'), 'latin1');
  expect(await run(folder)).toBe(1);
});

test('a built-in that loads on first use has all its members', () => {
  const main = "const zlib = require('node:zlib'); exports.members = { ...zlib }; exports.gzip = zlib.gzipSync;";
  const { members, gzip } = loadCompiled(join(scratch({ 'main.cjs': main }), 'main.cjs'), 'test').exports;
  expect(gzip).toBe(gzipSync);
  expect(members).toMatchObject({ gzipSync, constants });
});
