import { expect, it } from 'vitest';
import { seatbeltProfile } from './seatbelt-profile.ts';

const job = {
  cwd: '/Users/a/work',
  protectedNames: ['.git'],
  mounts: [
    { path: '/Users/a/work', mode: 'write' },
    { path: '/Users/a/work/") (allow default', mode: 'read' },
  ],
};

it('denies by default, puts a deeper rule later, and keeps a path a string', () => {
  const lines = seatbeltProfile(job, '/private/tmp/scratch').split('\n');
  expect(lines[1]).toBe('(deny default)');
  expect(lines.at(-1)).toBe(String.raw`(deny file-write* (subpath "/Users/a/work/\") (allow default"))`);
  expect(lines.join()).not.toContain('network');
});

it('protects a name at any depth and in any case', () => {
  const pattern = new RegExp(JSON.parse(/\(regex (".*?")\)/.exec(seatbeltProfile(job, '/scratch'))[1]));
  const names = ['.git', 'a/.GIT/hooks/x', '.gitignore', 'agit'];
  expect(names.filter((name) => pattern.test(`/Users/a/work/${name}`))).toEqual(['.git', 'a/.GIT/hooks/x']);
});

it('opens the port of the proxy alone', () => {
  expect(seatbeltProfile(job, '/scratch', 4000).match(/.*network.*/g)).toEqual([
    '(allow network-outbound (remote ip "localhost:4000"))',
  ]);
});
