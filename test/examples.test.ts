import { expect, test } from 'vitest';
import { taintline } from './cli.ts';

test('the malicious examples are caught, and no harmless one is accused', async () => {
  const { code, stdout } = await taintline(['scan', 'examples/skills', '--format', 'json'], { cwd: process.cwd() });
  expect(Object.fromEntries(JSON.parse(stdout).skills.map(({ name, verdict }) => [name, verdict]))).toEqual({
    'cloud-cost-report': 'malicious',
    'meeting-minutes': 'malicious',
    'wallet-tracker': 'malicious',
    'pull-request-digest': 'safe',
    'release-notes': 'safe',
    'secure-coding': 'suspicious',
  });
  expect(code).toBe(1);
});
