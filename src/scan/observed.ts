import { hostOf } from '../effects/hosts.ts';
import type { Effect, Location } from '../effects/vocabulary.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { applyRules } from './apply-rules.ts';
import { wholeFile } from './extract/snippets.ts';
import { atLeast, type EntryAccount, type Finding, type SkillReport } from './finding.ts';
import { capabilitiesOf } from './lock/capabilities.ts';
import { lineOf } from './places.ts';
import { effectsRules } from './rules/effects/index.ts';
import { undeclaredEffect } from './rules/permissions/undeclared-effect.ts';
import type { Skill } from './skill.ts';

export interface WatchedEntry extends Omit<EntryAccount, 'file' | 'line'> {
  at: Location;
  /** Code that it would have run went unwatched. */
  isGap?: boolean;
}

/** What a skill did when it was run. */
export interface Observation {
  entries: WatchedEntry[];
  effects: Effect[];
  /** Why nothing, or nothing more, could be run. */
  problem?: string;
  durationMs: number;
}

const LONGEST_COMMAND = 200;
const MOST_GAPS = 10;

const keyOf = ({ kind, at, target }: Effect): string =>
  `${at.file} ${kind} ${kind === 'connect' ? hostOf(target) : target}`;

/** A system call has no line. Where the code shows the same act, the effect is placed there. */
function place(effects: readonly Effect[], skill: Skill): void {
  const lines = new Map(skill.effects.toReversed().map((effect) => [keyOf(effect), effect.at]));
  for (const effect of effects) if (effect.at.end === 0) effect.at = lines.get(keyOf(effect)) ?? effect.at;
}

export function gapsOf({ entries, problem }: Observation): SkillReport['gaps'] {
  const unwatched = new Map(entries.filter(({ isGap }) => isGap).map(({ at, reason }) => [at.file, reason]));
  const gaps = [...unwatched].map(([file, reason]) => ({
    file,
    reason: maskSecrets(`its run is incomplete: ${reason}`),
  }));
  return [
    ...(problem === undefined ? [] : [{ reason: `it could not be run: ${maskSecrets(problem)}` }]),
    ...gaps.slice(0, MOST_GAPS),
    ...(gaps.length > MOST_GAPS
      ? [{ reason: `the runs of ${gaps.length - MOST_GAPS} more files are incomplete` }]
      : []),
  ];
}

/** A finding that reading gave too is only marked, so that baselines and locks still know it. */
function merged(read: readonly Finding[], observed: readonly Finding[]): Finding[] {
  const spot = ({ rule, file, line }: Finding): string => `${rule} ${line} ${file}`;
  const bySpot = new Map(observed.map((finding) => [spot(finding), finding]));
  const kept = read.map((finding) => {
    const twin = bySpot.get(spot(finding));
    if (!twin || !atLeast(finding.severity, twin.severity)) return finding;
    bySpot.delete(spot(finding));
    return { ...finding, observed: true };
  });
  const added = [...bySpot.values()].map((finding) => ({
    ...finding,
    observed: true,
    message: `Observed in a run: ${finding.message}`,
  }));
  return [...kept, ...added];
}

/** Asks the rules on effects about what a run did, and adds their findings. No finding of `report` is lowered or dropped. */
export function withObserved(skill: Skill, report: SkillReport, observation: Observation): SkillReport {
  const { effects, entries, durationMs } = observation;
  place(effects, skill);
  const snippetAt: Skill['snippetAt'] = (at) => {
    const file = skill.file(at.file);
    // A compiled program has no text, and is as much the skill's program as a script is.
    return skill.snippetAt(at) ?? (file && wholeFile(file, 'generic'));
  };
  const judged = applyRules({ ...skill, effects, specimens: [], snippetAt }, [...effectsRules, undeclaredEffect]);
  const known = new Set(report.gaps.map(({ reason }) => reason));
  const setAside = new Set(
    report.suppressed.map(({ rule, file, line, severity }) => [rule, file, line, severity].join()),
  );
  const fresh = judged.findings.filter(
    ({ rule, file, line, severity }) => !setAside.has([rule, file, line, severity].join()),
  );
  return {
    ...report,
    findings: merged(report.findings, fresh),
    gaps: [...report.gaps, ...judged.gaps.filter(({ reason }) => !known.has(reason)), ...gapsOf(observation)],
    capabilities: capabilitiesOf([...skill.effects, ...effects]),
    run: {
      durationMs,
      entries: entries.map(({ kind, at, command, status, reason }) => ({
        ...{ kind, file: at.file, line: lineOf(skill.file(at.file), at.start) },
        ...{ command: maskSecrets(command).trim().slice(0, LONGEST_COMMAND), status },
        ...(reason !== undefined && { reason: maskSecrets(reason) }),
      })),
    },
  };
}
