import { atLeast, CONFIDENCES, type JudgeOpinion, SEVERITIES, type Severity } from '../finding.ts';
import type { Claim } from './claims.ts';

/** One run's claims, or nothing if it failed. */
export type Ballot = readonly Claim[] | undefined;

/** The vote on one place. */
export interface Agreed extends Pick<JudgeOpinion, 'votes' | 'failedRuns'> {
  /** The first speaks for the rest and, given a majority, has the severity that the majority reached. */
  claims: [Claim, ...Claim[]];
  voters: number;
  runs: number;
}

/** A claim, with the strongest claim that agrees with it from each run, strongest first. */
interface Motion {
  claim: Claim;
  backing: Claim[];
  /** The runs that named its rule in its file. */
  named: number;
}

/** Runs quote neighbouring lines of one passage. */
const NEARBY_LINES = 2;

const majorityOf = (ballots: readonly Ballot[]): number => Math.floor(ballots.length / 2) + 1;
const rank = (severity: Severity): number => SEVERITIES.indexOf(severity);
const sharesRule = (a: Claim, b: Claim): boolean => a.at.file === b.at.file && a.rule === b.rule;

export function sharesPassage(a: Claim, b: Claim): boolean {
  return a.at.file === b.at.file && Math.max(a.lines[0] - b.lines[1], b.lines[0] - a.lines[1]) <= NEARBY_LINES;
}

/** The same passage under any rule, or the two ends of one flow: the same rule in the same file. */
const agrees = (a: Claim, b: Claim): boolean => sharesRule(a, b) || sharesPassage(a, b);

function motionsIn(ballots: readonly Ballot[]): Motion[] {
  const runs = ballots.map((ballot = []) => ballot.toSorted(strongestFirst));
  return runs.flat().map((claim) => ({
    claim,
    backing: runs.flatMap((run) => run.find((other) => agrees(claim, other)) ?? []).sort(strongestFirst),
    named: runs.filter((run) => run.some((other) => sharesRule(claim, other))).length,
  }));
}

/** The rank of severity that so many runs reach, or -1. Never above the claim's own, so a wide quotation joins nothing. */
function reachedBy(runs: number, { claim, backing }: Motion): number {
  const last = backing[runs - 1];
  return last ? Math.min(rank(last.severity), rank(claim.severity)) : -1;
}

/**
 * Keeps the places that more than half of all runs reported, each at the highest severity that more than half reached.
 * A run votes once for a place. The order of runs and of claims makes no difference.
 */
export function tally(ballots: readonly Ballot[]): { agreed: Agreed[]; outvoted: Agreed[] } {
  const majority = majorityOf(ballots);
  const held = (motion: Motion): number => reachedBy(majority, motion);
  // Of those that hold alike, the most named rule speaks, in the words of a run that chose the held severity.
  const excess = (motion: Motion): number => (held(motion) < 0 ? 0 : rank(motion.claim.severity) - held(motion));
  const motions = motionsIn(ballots).sort(
    (a, b) => held(b) - held(a) || b.named - a.named || excess(a) - excess(b) || strongestFirst(a.claim, b.claim),
  );

  const result = { agreed: [] as Agreed[], outvoted: [] as Agreed[] };
  for (const motion of motions) {
    const { claim, backing, named } = motion;
    const severity = SEVERITIES[held(motion)];
    const list = severity ? result.agreed : result.outvoted;
    // A second rule that has a majority of its own stays a finding, so that suppressing the first does not hide it.
    const home = list.find(({ claims: [first] }) => (named >= majority ? sharesRule : agrees)(first, claim));
    if (home) {
      home.claims.push(claim);
      continue;
    }
    const votes: Agreed['votes'] = {};
    for (const vote of backing) votes[vote.severity] = (votes[vote.severity] ?? 0) + 1;
    list.push({
      claims: [{ ...claim, severity: severity ?? claim.severity }],
      votes,
      voters: backing.length,
      runs: ballots.length,
      failedRuns: ballots.filter((ballot) => !ballot).length,
    });
  }
  return result;
}

/**
 * Whether the vote stands. It does not when half of the runs failed, when the failed ones could have changed the
 * verdict or carried a place over the gate, or when most runs see harm that is high or at the gate, but in different places:
 * repeating an attack must not split the vote into an acquittal.
 */
export function isDecided(ballots: readonly Ballot[], gate: Severity): boolean {
  const majority = majorityOf(ballots);
  const failed = ballots.filter((ballot) => !ballot).length;
  if (ballots.length - failed < majority) return false;

  const motions = motionsIn(ballots);
  const levels: Severity[] = failed > 0 ? ['medium', 'high', gate] : ['high', gate];
  return levels.every((level) => {
    const reaching = ballots.filter((ballot) => ballot?.some(({ severity }) => atLeast(severity, level))).length;
    return reaching + failed < majority || motions.some((motion) => reachedBy(majority, motion) >= rank(level));
  });
}

/** A total order, so that ties fall the same way whichever run answered first. */
export function strongestFirst(a: Claim, b: Claim): number {
  const rest = ({ at, lines, rule, explanation, evidence }: Claim): string =>
    JSON.stringify([at.file, at.end, lines, rule, explanation, evidence]);
  return (
    rank(b.severity) - rank(a.severity) ||
    Number(b.ruling === 'TRUE_POSITIVE') - Number(a.ruling === 'TRUE_POSITIVE') ||
    CONFIDENCES.indexOf(b.confidence) - CONFIDENCES.indexOf(a.confidence) ||
    a.at.start - b.at.start ||
    Number(rest(a) > rest(b)) - Number(rest(a) < rest(b))
  );
}
