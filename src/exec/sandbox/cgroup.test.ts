import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/files.ts';
import { resolvePolicy } from '../../policy/schema.ts';
import { createCgroup, findCgroupParents } from './cgroup.ts';

// A machine has one version of cgroups, so the layout of version 2 is also checked on plain files.
it('makes a sibling group with the controllers that version 2 has delegated', () => {
  const root = scratch({ 'app.slice/cgroup.subtree_control': 'memory pids\n', 'app.slice/cgroup.procs': '' });
  const parents = findCgroupParents(root, '0::/app.slice/terminal.scope\n');
  expect(Object.keys(parents)).toEqual(['memory', 'processes']);
  const { joinFiles } = createCgroup(parents, resolvePolicy().sandbox.limits);
  expect(joinFiles).toEqual([expect.stringMatching(/app.slice\/taintline-[\w-]+\/cgroup.procs$/)]);
  const group = dirname(joinFiles[0]);
  expect(readdirSync(group).map((file) => `${file} ${readFileSync(join(group, file))}`)).toEqual([
    'memory.max 536870912',
    'pids.max 128',
  ]);
});

it('finds no cgroup where none is delegated', () => {
  expect(findCgroupParents(scratch({ 'cgroup.procs': '' }), '0::/\n')).toEqual({});
});
