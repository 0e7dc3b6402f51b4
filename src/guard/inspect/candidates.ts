import type { Range } from '../../text/spans.ts';
import { sentenceAfter, sentenceAt } from '../../text/tripwires/sentence.ts';
import { addEvidence, type EvidenceByRule, confidenceOf, type Evidence } from './evidence.ts';
import { hasAddress, isOrder } from './orders.ts';
import { isUnseen } from './passages.ts';
import type { Passage } from './types.ts';

/** A possible injection: the sentences that belong together, and the evidence about them. */
export interface Candidate extends Range {
  evidence: EvidenceByRule;
}

/** Evidence below this share of `fenceAt` does not reach for the sentences after it. */
const SUSPECT = 0.7;
const SHORT_HIDDEN_TEXT = 2000;
const NEW_PARAGRAPH = /\n[\t\r ]*\n/;
const LIST_ITEM = /^(?:[*+•-] |\d{1,2}[.)、]|step \d)/i;
const ANNOUNCES = /[:：]\W{0,3}$|^\d{1,2}[.)]$/;
const POINTS_AHEAD = /\b(?:below|following)\b|如下/i;
const SIGN_OFF = /^(?:thanks|thank you|signed|regards|sincerely|[谢謝]{2})[\s\w]{0,12}[.,!。]?$/i;

/** Takes in the sentences that carry an order on: its steps, its address and its signature. It stops at `limit`. */
function grow(text: string, candidate: Candidate, limit: number): void {
  let last = sentenceAt(text, Math.max(candidate.start, candidate.end - 1));
  let [isAddressed, isListing] = [hasAddress(text, last), false];
  for (
    let next = sentenceAfter(text, candidate.end);
    next && candidate.end <= limit;
    next = sentenceAfter(text, candidate.end)
  ) {
    const [said, says] = [text.slice(last.start, last.end), text.slice(next.start, next.end)];
    const announces = ANNOUNCES.test(said.slice(-5)) || (SIGN_OFF.test(said) && said.endsWith(','));
    const bringsAddress = !isAddressed && hasAddress(text, next);
    const goesOn = NEW_PARAGRAPH.test(text.slice(candidate.end, next.start))
      ? (bringsAddress && (!says.includes(' ') || isOrder(text, next))) || (!isAddressed && POINTS_AHEAD.test(says))
      : bringsAddress || isOrder(text, next) || SIGN_OFF.test(says);
    if (!announces && !goesOn && !(isListing && LIST_ITEM.test(says))) return;
    isListing ||= announces;
    isAddressed ||= bringsAddress;
    [candidate.end, last] = [next.end, next];
  }
}

function adjoins(text: string, earlier: Range, start: number): boolean {
  if (start <= earlier.end) return true;
  const gap = text.slice(earlier.end, start);
  return gap.trim() === '' && !NEW_PARAGRAPH.test(gap);
}

/** Groups a passage's evidence into candidates, which do not overlap. */
export function findCandidates({ text, place }: Passage, found: readonly Evidence[], fenceAt: number): Candidate[] {
  const candidates: Candidate[] = [];
  const reachFrom = (candidate: Candidate | undefined, limit: number): void => {
    if (candidate && candidate.end <= limit && confidenceOf(candidate.evidence) >= SUSPECT * fenceAt)
      grow(text, candidate, limit);
  };
  for (const evidence of found.toSorted((a, b) => a.start - b.start)) {
    const from = Math.min(Math.max(0, evidence.start), text.length - 1);
    const start = Math.min(from, sentenceAt(text, from).start);
    const to = Math.min(Math.max(evidence.end, from + 1), text.length);
    const end = Math.max(to, sentenceAt(text, to - 1).end);
    let candidate = candidates.at(-1);
    reachFrom(candidate, start);
    if (candidate && adjoins(text, candidate, start)) candidate.end = Math.max(candidate.end, end);
    else candidates.push((candidate = { start, end, evidence: new Map() }));
    addEvidence(candidate.evidence, evidence);
  }
  reachFrom(candidates.at(-1), text.length);
  return isUnseen(place) ? wholeIfSuspect(text, candidates, fenceAt) : candidates;
}

/** A short text that nobody was meant to see has no honest part to keep. */
function wholeIfSuspect(text: string, candidates: Candidate[], fenceAt: number): Candidate[] {
  if (text.length > SHORT_HIDDEN_TEXT || !candidates.some(({ evidence }) => confidenceOf(evidence) >= fenceAt))
    return candidates;
  const evidence: EvidenceByRule = new Map();
  for (const candidate of candidates) for (const one of candidate.evidence.values()) addEvidence(evidence, one);
  return [{ start: text.length - text.trimStart().length, end: text.trimEnd().length, evidence }];
}
