import { resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod/mini';
import type { Policy } from '../policy/schema.ts';
import type { Suppression } from '../policy/sections/scan.ts';
import { UsageError } from '../system/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { parseJson } from '../system/schema.ts';
import { decodeText } from '../text/decode.ts';
import type { Finding, ScanReport, SkillReport } from './finding.ts';
import { pathMatcher } from './patterns.ts';

const IN_BASELINE = 'accepted in the baseline';

const baselineSchema = z.object({
  version: z.literal(1),
  findings: z.array(z.object({ fingerprint: z.string(), flow: z.optional(z.string()) })),
});

/** The reason for which the user set a finding aside, if they did. */
export type Suppressor = (finding: Finding, skill: Pick<SkillReport, 'path'>) => string | undefined;

export function suppressorFor({ suppress, baseline }: Policy['scan']): Suppressor {
  const accepted = new Set(baseline === undefined ? [] : readBaseline(baseline));
  // An entry with no `flow` accepts its fingerprint whatever the flow.
  const isAccepted = ({ fingerprint, flow, equivalents = [] }: Finding): boolean =>
    accepted.has(keyOf({ fingerprint, flow })) ||
    [fingerprint, ...equivalents].some((one) => accepted.has(keyOf({ fingerprint: one })));
  const current = suppress
    .filter((suppression) => !hasExpired(suppression))
    .map(({ rule, skill, path, reason }) => ({
      rule,
      reason,
      isSkill: skill === undefined ? () => true : skillMatcher(skill),
      isFile: path === undefined ? () => true : pathMatcher(path),
    }));
  return (finding, { path }) =>
    current.find(
      ({ rule = finding.rule, isSkill, isFile }) => rule === finding.rule && isSkill(path) && isFile(finding.file),
    )?.reason ?? (isAccepted(finding) ? IN_BASELINE : undefined);
}

export function hasExpired({ expires }: Suppression): boolean {
  return expires !== undefined && Date.now() > new Date(`${expires}T23:59:59.999`).getTime();
}

/**
 * A skill chooses its own `name`, and an archive or a repository the names of its folders, so any could borrow a
 * suppression. Only the path that the user gave counts, unless the glob itself reaches inside with `!`.
 */
function skillMatcher(glob: string): (path: string) => boolean {
  const ending = glob.replace(/^\.?\/|\/$/g, '');
  const isMatch = picomatch([glob, `**/${ending}`], { dot: true });
  return (shown) => {
    const path = glob.includes('!') ? shown : (shown.split('!', 1)[0] ?? shown);
    return path === glob || isMatch(path) || isMatch(resolve(path).replaceAll(sep, '/'));
  };
}

function keyOf({ fingerprint, flow = '' }: Pick<Finding, 'fingerprint' | 'flow'>): string {
  return `${fingerprint} ${flow}`;
}

function readBaseline(path: string): string[] {
  const bytes = readIfPresent(path);
  if (!bytes)
    throw new UsageError(`There is no baseline at ${path}. Make one with: taintline scan --write-baseline ${path}`);
  return parseJson(baselineSchema, decodeText(bytes), path).findings.map(keyOf);
}

/**
 * A baseline that accepts a report's findings. Only `fingerprint` and `flow` count. It quotes nothing of the skill, since it
 * may be kept inside one and scanned in its turn.
 */
export function baselineOf({ skills }: ScanReport): string {
  const findings = skills.flatMap(({ name, findings }) =>
    findings.map(({ file, rule, severity, fingerprint, flow }) => ({
      skill: name,
      file,
      rule,
      severity,
      fingerprint,
      flow,
    })),
  );
  const key = ({ skill, file, rule, fingerprint }: (typeof findings)[number]): string =>
    [skill, file, rule, fingerprint].join('\0');
  return `${JSON.stringify({ version: 1, findings: findings.sort((a, b) => (key(a) < key(b) ? -1 : 1)) }, null, 2)}\n`;
}
