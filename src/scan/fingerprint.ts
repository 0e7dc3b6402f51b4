import type { Location } from '../effects/vocabulary.ts';
import { sha256 } from '../system/digest.ts';
import { atLeast, SEVERITIES, type Severity } from './finding.ts';
import { filesByPath, maskedSlice } from './places.ts';
import type { SkillFacts } from './skill.ts';

type Subject = Pick<SkillFacts, 'name' | 'files'>;

/** What a finding says, and where. */
interface Claim {
  rule: string;
  severity: Severity;
  message: string;
  at: Location;
  steps: readonly Location[];
}

const FINGERPRINTED_CHARACTERS = 20_000;

/** No line number goes into it. Baselines and locks store it, so its parts and their order are fixed. */
export function identityOf({ rule, severity, message, at, steps }: Claim, skill: Subject): string {
  const evidence = [at, ...steps].map((location) => contentAt(skill, location));
  return digest([rule, skill.name, at.file, severity, message, evidence]);
}

/** `repeat` counts the earlier findings with the same identity. */
export function fingerprintOf(identity: string, repeat: number): string {
  return digest([identity, repeat]);
}

/**
 * The fingerprints of the same claim about the same code, as a version that graded or traced it otherwise stored it.
 * A step is left out only if the other places hold all of its text, and a lesser grade counts only if it was grave too.
 */
export function equivalentsOf(claim: Claim, skill: Subject, repeat: number): string[] {
  const { at, steps } = claim;
  const holds = (outer: Location, inner: Location): boolean =>
    outer.file === inner.file &&
    outer.start <= inner.start &&
    inner.end <= Math.min(outer.end, outer.start + FINGERPRINTED_CHARACTERS);
  const needed = steps.filter(
    (step, index) => index === 0 || ![at, ...steps.slice(0, index)].some((place) => holds(place, step)),
  );
  const traces = needed.length < steps.length ? [steps, needed] : [steps];
  return SEVERITIES.filter((severity) => atLeast(severity, claim.severity) || atLeast(severity, 'high')).flatMap(
    (severity) => traces.map((trace) => fingerprintOf(identityOf({ ...claim, severity, steps: trace }, skill), repeat)),
  );
}

/** The words at a place, or the content of a file that has none. */
function contentAt({ files }: Subject, { file: path, start, end }: Location): string {
  const file = filesByPath(files).get(path);
  if (!file) return '';
  if (file.text === undefined) return sha256(file.bytes);
  return maskedSlice(file, start, Math.min(end, start + FINGERPRINTED_CHARACTERS)).replace(/\s+/g, ' ');
}

function digest(parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}
