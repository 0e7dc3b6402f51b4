import fc from 'fast-check';
import { expect, it } from 'vitest';
import { grantSchema, PERMISSION_KINDS } from './permissions.ts';
import { requestOf } from './permissions-request.ts';

it('reads lists as people write them', () => {
  const metadata = {
    author: 'x',
    'taintline.read': 'My Documents, data\r\nmore,',
    'taintline.commands': 'jq  git,node',
    'taintline.env': ['REGION'],
    'taintline.hosts': null,
  };
  expect(requestOf({ metadata })).toEqual({
    permissions: {
      read: ['My Documents', 'data', 'more'],
      write: [],
      create: [],
      commands: ['git', 'jq', 'node'],
      hosts: [],
      env: ['REGION'],
    },
    problems: [],
  });
  expect(requestOf({ metadata: { author: 'x' } })).toBeUndefined();
});

it('names what it leaves out', () => {
  const { problems } = requestOf({
    metadata: { 'taintline.hosts': '*', taintline: { read: 'a' }, 'taintline.env': 7 },
  });
  expect(problems).toEqual([
    expect.stringContaining('"*" is not a host'),
    expect.stringContaining('is not one of'),
    expect.stringContaining('give a string'),
  ]);
});

it('yields a valid grant whatever the frontmatter holds', () => {
  const metadata = fc.dictionary(
    fc.constantFrom(...PERMISSION_KINDS.map((kind) => `taintline.${kind}`)),
    fc.jsonValue(),
    { minKeys: 1 },
  );
  fc.assert(
    fc.property(metadata, (one) => grantSchema.safeParse(requestOf({ metadata: one }).permissions).success),
    { seed: 1 },
  );
});
