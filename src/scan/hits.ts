import { maskSecrets } from '../text/secrets/index.ts';
import { adviceFor } from './advice.ts';
import { AITECH, atLeast, type Finding, SEVERITIES } from './finding.ts';
import { equivalentsOf, fingerprintOf, identityOf } from './fingerprint.ts';
import { flowDigest } from './flow-digest.ts';
import { filesByPath, lineOf, placeOf } from './places.ts';
import type { Hit, Rule } from './rule.ts';
import type { Skill, SkillFacts } from './skill.ts';

type RuleFacts = Pick<Rule, 'id' | 'category' | 'severity' | 'confidence' | 'fix'>;
type Subject = Pick<SkillFacts, 'name' | 'files'> & Partial<Pick<Skill, 'effects' | 'policy'>>;

/** Notes past this many for one rule are left out. Whatever could fail a gate is all kept, up to the larger cap. */
const MOST_NOTES = 25;
export const MOST_FINDINGS = 1000;
const LONGEST_MESSAGE = 600;

/** Turns what a rule saw into findings: one a line, most severe first, masked and fingerprinted. */
export function toFindings(rule: RuleFacts, hits: Iterable<Hit>, skill: Subject): Finding[] {
  const files = filesByPath(skill.files);
  const rank = (hit: Hit): number => SEVERITIES.indexOf(hit.severity ?? rule.severity);
  const byLine = new Map<string, Hit>();
  for (const hit of hits) {
    const key = `${lineOf(files.get(hit.at.file), hit.at.start)}:${hit.at.file}`;
    const earlier = byLine.get(key);
    if (!earlier || rank(hit) > rank(earlier)) byLine.set(key, hit);
  }

  if (byLine.size === 0) return [];

  const repeats = new Map<string, number>();
  return [...byLine.values()]
    .sort((a, b) => rank(b) - rank(a))
    .filter((hit, index) => index < (atLeast(hit.severity ?? rule.severity, 'medium') ? MOST_FINDINGS : MOST_NOTES))
    .map(({ at, label, message, related = [], severity = rule.severity, confidence = rule.confidence }) => {
      const masked = maskSecrets(message);
      const place = placeOf(skill, at, label);
      const steps = related.map((step) => step.at);
      const claim = { rule: rule.id, severity, message: masked, at, steps };
      const identity = identityOf(claim, skill);
      const repeat = repeats.get(identity) ?? 0;
      repeats.set(identity, repeat + 1);
      return {
        rule: rule.id,
        category: rule.category,
        aitech: AITECH[rule.category],
        severity,
        confidence,
        message: masked.length > LONGEST_MESSAGE ? `${masked.slice(0, LONGEST_MESSAGE)}…` : masked,
        fix: adviceFor({ fix: rule.fix, severity, confidence }),
        ...place,
        related: related.map((step) => placeOf(skill, step.at, step.label)),
        fingerprint: fingerprintOf(identity, repeat),
        ...(skill.policy?.scan.baseline !== undefined && { equivalents: equivalentsOf(claim, skill, repeat) }),
        flow: flowDigest(skill, [at, ...steps]),
      };
    });
}
