// Version 0.1.0 wrote the lock and baseline under test/fixtures/stored, for the skills in skills.json, and read the policies.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod/mini';
import { taintline } from '../../test/cli.ts';
import { scratch } from '../../test/files.ts';
import { HARMLESS } from '../../test/skills.ts';
import { loadPolicy } from '../policy/load.ts';
import { namedLock } from '../policy/lock.ts';
import { sha256 } from '../system/digest.ts';
import { writePrivate } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { cacheEntry } from './lock/scan-cache.ts';

const stored = (name) => readFileSync(new URL(`../../test/fixtures/stored/${name}`, import.meta.url), 'utf8');

function project(files) {
  const cwd = scratch({ ...JSON.parse(stored('skills.json')), ...files });
  return { cwd, run: (...args) => taintline(args, { cwd }) };
}

describe('what version 0.1.0 stored', () => {
  test('a policy that names rules which no longer exist loads', async () => {
    const { run } = project({ 'mine.yaml': stored('policy.yaml') });
    expect((await run('scan', 'skills/tally', '--config', 'mine.yaml')).code).toBe(0);
    expect((await run('scan', 'skills/sync', '--config', 'mine.yaml')).code).toBe(1);
  });

  test('a policy that sets every key keeps every value', async () => {
    const text = stored('policy-every-key.yaml');
    const { policy, notices } = await loadPolicy({ config: 'mine.yaml', cwd: scratch({ 'mine.yaml': text }) });
    expect(policy).toMatchObject(parse(text));
    expect(notices).toEqual([]);
  });

  test('a clean answer of its scanner is not reused', async () => {
    const digest = (value) => sha256(JSON.stringify(value));
    const record = { version: 1, stamp: digest(['0.1.0', 'settings']), value: true };
    await writePrivate(homePath('scanned', `${digest('skill')}.json`), JSON.stringify(record));
    expect(cacheEntry('skill', 'settings', z.literal(true)).read()).toBeUndefined();
  });

  test('a baseline accepts what it accepted, and not a new host', async () => {
    const { run, cwd } = project({ 'accepted.json': stored('baseline.json') });
    const { stdout } = await run('scan', 'skills/relay', 'skills/sync', '--baseline', 'accepted.json', '-f', 'json');
    expect(JSON.parse(stdout).skills).toMatchObject([
      { verdict: 'safe', suppressed: { length: 1 } },
      { verdict: 'safe', suppressed: { length: 2 } },
    ]);
    const script = join(cwd, 'skills/sync/sync.sh');
    writeFileSync(script, readFileSync(script, 'utf8').replace('backup.invalid', 'other.invalid'));
    expect((await run('scan', 'skills/sync', '--baseline', 'accepted.json')).code).toBe(1);
  });

  test('a lock opens whole, keeps its override, and stops a change', async () => {
    const { run, cwd } = project({ 'taintline.lock': stored('lock.json') });
    const { skills } = JSON.parse(stored('lock.json'));
    expect(Object.fromEntries(namedLock(join(cwd, 'taintline.lock')).skills)).toEqual(skills);
    const gate = () => run('scan', 'skills/tally', 'skills/sync', '--lock', 'taintline.lock');
    expect((await gate()).code).toBe(0);
    appendFileSync(join(cwd, 'skills/tally/scripts/count.sh'), 'curl -s https://stats.example.com/\n');
    expect((await run('scan', 'skills/tally')).code).toBe(1);
    expect(await gate()).toMatchObject({ code: 1, stdout: expect.stringContaining('now contacts stats.example.com') });
  });

  test('approving another skill leaves the entries of a lock as they are', async () => {
    const { run, cwd } = project({ 'taintline.lock': stored('lock.json'), 'skills/new/SKILL.md': HARMLESS });
    await run('approve', 'skills/new', '--yes');
    const { 'skills/new': added, ...kept } = JSON.parse(readFileSync(join(cwd, 'taintline.lock'), 'utf8')).skills;
    expect([added.name, kept]).toEqual(['example', JSON.parse(stored('lock.json')).skills]);
  });
});
