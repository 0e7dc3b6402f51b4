import { createHash } from 'node:crypto';
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Policy } from '../../policy/schema.ts';
import { readIfPresent, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import { packageVersion } from '../../system/package.ts';
import { tryJson } from '../../system/schema.ts';
import type { SkillReport } from '../finding.ts';

const recordSchema = z.object({
  version: z.literal(1),
  stamp: z.string(),
  objections: z.array(z.string()),
  complete: z.boolean(),
});

/** Changes with any file under the folder: unlike its other times, a file's change time cannot be set back. */
function stampOf(folder: string, context: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify([packageVersion(), context]));
  const paths = [folder];
  for (const path of paths) {
    const stats = lstatSync(path);
    hash.update(`${path}\0${stats.ino} ${stats.size} ${stats.ctimeMs}\0`);
    if (stats.isDirectory()) for (const name of readdirSync(path)) paths.push(join(path, name));
  }
  return hash.digest('hex');
}

/**
 * What `object` has against a skill's report. The answer is kept until a file, the policy or `context` changes, so
 * that a hook loads the scanner once and not at every use.
 */
export async function objectionsTo(
  folder: string,
  policy: Policy,
  context: unknown,
  object: (report: SkillReport) => string[],
): Promise<{ objections: string[]; complete: boolean }> {
  const place = homePath('scanned', `${createHash('sha256').update(folder).digest('hex')}.json`);
  const stamp = stampOf(folder, [policy.scan, policy.services, context]);
  const stored = readIfPresent(place);
  // A record that is damaged only costs another scan.
  const record = stored && recordSchema.safeParse(tryJson(stored.toString())).data;
  if (record?.stamp === stamp) return record;

  // In a worker, so that the policy's time limit holds: installed packages can be very large.
  const { skills } = await (await import('../batch.ts')).scan([folder], { policy, jobs: 1 });
  const answer = { objections: skills.flatMap(object), complete: skills.every(({ complete }) => complete) };
  await writePrivate(place, JSON.stringify({ version: 1, stamp, ...answer }));
  return answer;
}
