import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stringify } from 'yaml';
import { type Grant, grantSchema, mergeGrants, permissionsOf } from '../policy/permissions.ts';
import { parseYaml } from '../policy/yaml.ts';
import { UsageError } from '../system/errors.ts';
import { parseWith } from '../system/schema.ts';
import { decodeText } from '../text/decode.ts';
import { notify } from './options.ts';

/** Asks at the terminal. The end of input is an empty answer. */
export function askUser(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.on('close', () => {
      resolve('');
    });
    terminal.question(question, (answer) => {
      resolve(answer.trim().toLowerCase());
      terminal.close();
    });
  });
}

/** Opens a grant in the user's editor until it is valid. If they give up, it stays as it was. */
export async function editGrant(grant: Grant): Promise<Grant> {
  const folder = mkdtempSync(join(tmpdir(), 'taintline-grant-'));
  const file = join(folder, 'grant.yaml');
  const editor = [process.env.VISUAL, process.env.EDITOR].find(Boolean) ?? 'vi';
  const heading = '# Paths count from the workspace. Limits: memory, cpus, processes, timeout, output.\n';
  try {
    writeFileSync(file, heading + stringify({ ...permissionsOf(grant), limits: grant.limits ?? {} }));
    do {
      try {
        const { status } = spawnSync('/bin/sh', ['-c', `${editor} "$0"`, file], { stdio: 'inherit' });
        if (status !== 0) throw new UsageError(`The editor (${editor}) failed. Name another in EDITOR.`);
        const written = await parseYaml(decodeText(readFileSync(file)), 'The grant');
        // A key whose entries were all deleted reads as null.
        const kept = Object.entries(written as object).filter(([, value]) => value !== null);
        return mergeGrants(parseWith(grantSchema, Object.fromEntries(kept), 'The grant'));
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
        notify(error.message);
      }
    } while ((await askUser('Edit it again? [y/N] ')).startsWith('y'));
    return grant;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
