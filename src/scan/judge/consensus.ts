import { CONFIDENCES, SEVERITIES } from '../finding.ts';
import type { Claim } from './claims.ts';
import type { JudgeOpinion } from './types.ts';

/** One run's claims, or nothing if it failed. */
export type Ballot = readonly Claim[] | undefined;

/** A rule, category and file that most runs reported. */
export interface Agreed extends Pick<JudgeOpinion, 'votes' | 'failedRuns'> {
  /** Strongest first. */
  claims: [Claim, ...Claim[]];
  voters: number;
  runs: number;
}

/** The judge has failed unless more than half of its runs answered. */
export function hasQuorum(ballots: readonly Ballot[]): boolean {
  return ballots.filter(Boolean).length * 2 > ballots.length;
}

/**
 * Keeps what strictly more than half of all runs reported. A run votes once for a key, with its highest severity, and a
 * failed run stays in the denominator. The order of runs and of claims makes no difference.
 */
export function tally(ballots: readonly Ballot[]): Agreed[] {
  const failedRuns = ballots.filter((ballot) => !ballot).length;
  const cast = ballots.flatMap((ballot = [], run) => ballot.map((claim) => ({ claim, run })));
  const byKey = new Map<string, Agreed & { voted: Set<number> }>();
  for (const { claim, run } of cast.sort((a, b) => strongestFirst(a.claim, b.claim))) {
    const key = JSON.stringify([claim.rule, claim.category, claim.at.file]);
    const known = byKey.get(key);
    const entry = known ?? {
      claims: [claim],
      votes: {},
      voters: 0,
      runs: ballots.length,
      failedRuns,
      voted: new Set(),
    };
    if (known) known.claims.push(claim);
    else byKey.set(key, entry);
    if (entry.voted.has(run)) continue;
    entry.voters = entry.voted.add(run).size;
    entry.votes[claim.severity] = (entry.votes[claim.severity] ?? 0) + 1;
  }
  return [...byKey.values()]
    .filter(({ voters, runs }) => voters * 2 > runs)
    .map(({ claims, votes, voters, runs }) => ({ claims, votes, voters, runs, failedRuns }));
}

/** A total order, so that ties fall the same way whichever run answered first. */
export function strongestFirst(a: Claim, b: Claim): number {
  const rest = ({ at, rule, category, explanation, evidence }: Claim): string =>
    JSON.stringify([at.file, at.end, rule, category, explanation, evidence]);
  return (
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    Number(b.ruling === 'TRUE_POSITIVE') - Number(a.ruling === 'TRUE_POSITIVE') ||
    CONFIDENCES.indexOf(b.confidence) - CONFIDENCES.indexOf(a.confidence) ||
    a.at.start - b.at.start ||
    Number(rest(a) > rest(b)) - Number(rest(a) < rest(b))
  );
}
