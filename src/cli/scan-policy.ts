import { dirname, resolve } from 'node:path';
import { readSettings } from '../policy/combine.ts';
import { loadPolicy } from '../policy/load.ts';
import { type Policy, type PolicyInput } from '../policy/schema.ts';
import { isTrusted } from '../policy/trust.ts';
import { hasExpired } from '../scan/suppress.ts';
import { readIfPresent } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { decodeText } from '../text/decode.ts';
import { notify } from './options.ts';

/** The policy for a scan, with its baseline found, and with the user told of whatever does not apply. */
export async function scanPolicyFor({ config, baseline }: { config?: string; baseline?: string }): Promise<Policy> {
  const { policy, files, notices } = await loadPolicy({ config });
  notices.forEach(notify);
  for (const { rule, skill, path, expires = '' } of policy.scan.suppress.filter(hasExpired)) {
    notify(
      `The suppression of ${[rule, skill, path].filter(Boolean).join(' in ')} expired on ${expires}. Renew or remove it.`,
    );
  }
  const trusted = files.filter((file) => file.trusted).map((file) => file.path);
  const chosen = baseline ?? (await baselineNamedIn(trusted, resolve(config ?? homePath('policy.yaml'))));
  return { ...policy, scan: { ...policy.scan, baseline: chosen } };
}

/** A project's baseline silences findings as its policy does, so it too must be trusted as it now stands. */
async function baselineNamedIn(policies: string[], usersOwn: string): Promise<string | undefined> {
  for (const policy of policies.toReversed()) {
    const named = ((await readSettings(policy))?.settings as PolicyInput | undefined)?.scan?.baseline;
    if (named === undefined) continue;
    const path = resolve(dirname(policy), named);
    const bytes = readIfPresent(path);
    if (policy === usersOwn || !bytes || isTrusted(path, decodeText(bytes))) return path;
    notify(`The baseline ${path} is not trusted, so it is ignored. Read it, then run \`taintline trust ${path}\`.`);
  }
  return undefined;
}
