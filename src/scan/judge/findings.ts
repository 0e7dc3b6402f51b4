import type { Location } from '../../effects/vocabulary.ts';
import { sha256 } from '../../system/digest.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Finding, JudgeOpinion, Outvoted, Place } from '../finding.ts';
import { toFindings } from '../hits.ts';
import { placeOf } from '../places.ts';
import type { SkillFacts } from '../skill.ts';
import type { Claim } from './claims.ts';
import { type Agreed, sharesPassage, strongestFirst } from './consensus.ts';
import type { Fact } from './facts.ts';
import { judgeRules } from './rules.ts';

export type JudgeFinding = Finding & { judge: JudgeOpinion };

/** A finding for each agreed place, strongest first. */
export function toJudgeFindings(agreed: readonly Agreed[], skill: SkillFacts): JudgeFinding[] {
  return agreed
    .toSorted((a, b) => strongestFirst(a.claims[0], b.claims[0]) || b.voters - a.voters)
    .flatMap(({ claims, votes, voters, runs, failedRuns }) => {
      const [{ at, rule, ruling, severity, confidence, explanation }, ...others] = claims;
      const { summary = '', fix = '', category = 'policy_violation' } = judgeRules.find(({ id }) => id === rule) ?? {};
      const judge: JudgeOpinion = {
        ruling,
        agreement: `${voters}/${runs}`,
        votes,
        failedRuns,
        evidence: claims[0].evidence,
        alsoAt: others.map((other) => placeOf(skill, other.at)),
      };
      // The fingerprint covers the message, and a model never words one the same way twice.
      const findingsAt = (place: Location): Finding[] =>
        toFindings({ id: rule, category, severity, confidence, fix }, [{ at: place, message: summary }], skill);
      const elsewhere = others
        .filter((other) => !sharesPassage(claims[0], other))
        .flatMap((other) => findingsAt(other.at));
      return findingsAt(at).map((finding) => ({
        ...finding,
        ...(elsewhere.length > 0 && { fingerprint: fingerprintOfAll([finding, ...elsewhere]) }),
        message: messageOf(explanation) || summary,
        judge,
      }));
    });
}

/** A baseline that accepts some places must not cover a new one. */
function fingerprintOfAll(findings: readonly Finding[]): string {
  return sha256([...new Set(findings.map(({ fingerprint }) => fingerprint))].sort().join()).slice(0, 32);
}

function messageOf(explanation: string): string {
  return maskSecrets(explanation).trim().slice(0, 600);
}

/** What too few runs reported: one entry a line, gravest first. */
export function toOutvoted(lost: readonly Agreed[]): Outvoted[] {
  const keyOf = ({ at, lines }: Claim): string => `${lines[0]}:${at.file}`;
  const byLine = new Map<string, Outvoted>();
  for (const { claims, voters, runs } of lost.toSorted((a, b) => strongestFirst(a.claims[0], b.claims[0]))) {
    const [{ rule, severity, at, lines, explanation }] = claims;
    const entry = { rule, severity, file: at.file, line: lines[0], message: messageOf(explanation) };
    if (!byLine.has(keyOf(claims[0]))) byLine.set(keyOf(claims[0]), { ...entry, agreement: `${voters}/${runs}` });
  }
  return [...byLine.values()];
}

/** One finding for each rule (and file, unless `acrossFiles`), which keeps every location. */
export function unite(findings: readonly JudgeFinding[], acrossFiles: boolean): JudgeFinding[] {
  const groups = new Map<string, [JudgeFinding, ...JudgeFinding[]]>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.rule, acrossFiles || finding.file]);
    const group = groups.get(key);
    if (group) group.push(finding);
    else groups.set(key, [finding]);
  }
  return [...groups.values()].map((group) => {
    const [first] = group;
    const places = new Map<string, Place>();
    for (const { file, line, column, excerpt, highlight } of group.flatMap((one) => [
      one,
      ...(one.judge.alsoAt ?? []),
    ])) {
      if (!places.has(`${line}:${file}`)) places.set(`${line}:${file}`, { file, line, column, excerpt, highlight });
    }
    const fingerprint = fingerprintOfAll(group);
    return { ...first, fingerprint, judge: { ...first.judge, alsoAt: [...places.values()].slice(1) } };
  });
}

/** The offline findings as they were, with the judge's words on those whose facts it cited. */
export function withComments(
  offline: readonly Finding[],
  judged: readonly JudgeFinding[],
  facts: readonly Fact[],
): Finding[] {
  const factIds = new Map(facts.map(({ fingerprint, id }) => [fingerprint, id]));
  return offline.map((finding) => {
    const id = factIds.get(finding.fingerprint) ?? '';
    const citing = judged.find(({ judge }) => judge.evidence.includes(id));
    return citing ? { ...finding, judge: { ...citing.judge, alsoAt: undefined, comment: citing.message } } : finding;
  });
}
