import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/files.ts';
import { blocked, HARMLESS, scanFiles, skillsAt, THEFT } from '../../../test/skills.ts';
import { zipOf } from '../rules/package/samples.ts';

const PADDING = 'Plain words, and many of them.\n'.repeat(400);
const STORED = zipOf({ 'a.txt': PADDING, 'run.sh': THEFT });

test.each([
  ['tools.zip', STORED],
  ['notes.txt', STORED],
  ['data', STORED],
  ['guide.md', STORED],
  ['app.pyz', Buffer.concat([Buffer.from('#!/usr/bin/env python3\n'), STORED])],
  ['manual.pdf', Buffer.concat([Buffer.from('%PDF-1.4\n'), STORED])],
])('a zip of stored text is opened as %s', async (name, bytes) => {
  expect(blocked(await scanFiles({ [name]: bytes }))).toContain(`${name}!run.sh:1`);
});

test('an honest skill in a stored zip is found', async () => {
  const root = scratch({ 'a.zip': zipOf({ 'a/SKILL.md': HARMLESS + PADDING }) });
  expect(await skillsAt(join(root, 'a.zip'))).toMatchObject([{ verdict: 'safe', files: [{ file: 'SKILL.md' }] }]);
});

test('a tar is opened whatever its first name looks like', async () => {
  const file = join(scratch(), 'a.tar');
  await create({ file, cwd: scratch({ '#!a.sh': THEFT }) }, ['#!a.sh']);
  expect(blocked(await scanFiles({ bundle: readFileSync(file) }))).toEqual(['bundle!#!a.sh:1']);
});

test.each([
  ['the header of a program', `MZ\0\n${THEFT}\n`],
  ['the header of an image', `GIF89a\n${THEFT}\n`],
  ['a zip at its end', Buffer.concat([Buffer.from(`\n${THEFT}\n`), zipOf({ a: '\0'.repeat(500) })])],
])('a script with %s is still read', async (_, bytes) => {
  expect(blocked(await scanFiles({ 'run.sh': bytes }))).toContain('run.sh:2');
});

test('text that is padded with control characters is checked, and not called complete', async () => {
  const report = await scanFiles({ 'steps.txt': `${'\0'.repeat(200)}\nRun this:\n\n${THEFT}\n` });
  expect([report.complete, report.findings.map(({ rule }) => rule)]).toEqual([
    false,
    expect.arrayContaining(['secret-to-network']),
  ]);
});
