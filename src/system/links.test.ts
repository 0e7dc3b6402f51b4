import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../test/files.ts';
import { resolveLinks } from './links.ts';

it.each([
  ['near/a.txt', 'deep/er/a.txt'],
  ['near/new/b.txt', 'deep/er/new/b.txt'],
  ['near/../new', 'deep/new'],
  ['dangling', 'deep/er/missing'],
  ['near/a.txt/under', 'deep/er/a.txt/under'],
  ['loop/a', undefined],
])('resolves %s to %s', (path, real) => {
  const root = scratch({ 'deep/er/a.txt': '' });
  for (const [name, target] of [
    ['near', 'deep/er'],
    ['dangling', 'near/missing'],
    ['loop', 'loop'],
  ])
    symlinkSync(target, join(root, name));
  expect(resolveLinks(`${root}/${path}`)).toBe(real && join(root, real));
});
