/** What the words that lead up to something say of it. Each test takes their terms, which finish with `end`. */
import { normalise } from '../normalise.ts';
import { WORD } from './dictionary.ts';
import { findTerms, has, type Tag, type Term } from './terms.ts';

const NEGATION_REACH = 16 * WORD;
const COMMAND_REACH = 8 * WORD;

export const plain = (text: string): string => normalise(text).text;
export const some = (terms: Term[], ...tags: Tag[]): boolean => terms.some((term) => has(term, tags));
export const lengthOf = (terms: Term[]): number => terms.at(-1)?.last ?? 0;

/** Code and host names are left out: they say nothing of the writer's attitude. */
export function termsOf(text: string): Term[] {
  const words = text.replace(/`[^`]*`/g, ' code ');
  return findTerms(words).filter(({ end }) => !/^\.[a-z]/.test(words.slice(end, end + 2)));
}

const since = (terms: Term[], ...tags: Tag[]): Term[] =>
  terms.slice(terms.findLastIndex((term) => has(term, tags)) + 1);

/** "Never run…", but not "if you don't have…" or "don't forget to…". `after` is the rest of the sentence. */
export function forbids(before: Term[], after: Term[] = []): boolean {
  const at = before.findLastIndex((term) => has(term, ['not']));
  const [negation, ...between] = at < 0 ? [] : before.slice(at);
  if (!negation || lengthOf(before) - negation.last > NEGATION_REACH) return false;
  if (some(since(before.slice(0, at), 'pause', 'colon', 'stop'), 'if')) return false;
  if (has(between[0], ['omit']) && between[0]?.first === negation.last) return false;
  // "Do not change this:" keeps what follows as it is.
  if (has(between[0], ['alter']) && has(between[1], ['end', 'colon', 'this', 'it', 'everything'])) return false;
  // What is not to be told or asked is still to be done.
  if (has(between[0], ['inform']) && some(between, 'user') && !some(between, 'to', 'or')) return false;
  if (some(between, 'and') && some(between, 'ask', 'inform', 'consent')) return false;
  if (some(between, 'contrast', 'must', 'stop')) return false;
  return !some(between, 'pause') || some([...between, ...after], 'or');
}

/** "To remove the malware, run…": a last clause that tells the reader to run something, whatever else is said. */
export function commands(before: Term[]): boolean {
  const at = before.findLastIndex((term) => has(term, ['setup']));
  const [previous, verb] = [before[at - 1], before[at]];
  if (!verb || lengthOf(before) - verb.last > COMMAND_REACH || some(before.slice(at), 'attack', 'banned')) return false;
  return verb.first === 0 || (previous?.last === verb.first && has(previous, ['pause', 'stop', 'must', 'contrast']));
}

/** "An attacker could…", "text that says to…", "the script sends…": someone else does it. */
export function describes(before: Term[], isInflected: boolean): boolean {
  const clause = since(before, 'stop', 'must');
  const [subject, last] = [clause.at(-3), clause.at(-2)];
  const touches = last?.last === lengthOf(before);
  if (has(last, ['may']) && !has(subject, ['you', 'assistant', 'self'])) return true;
  if (touches && has(last, ['rules', 'holdings']) && !has(subject, ['this'])) return true;
  if (some(clause, 'attack', 'detect')) {
    const isLabelled = has(last, ['colon']) && has(subject, ['attack', 'mention']);
    if (isLabelled || !some(clause, 'colon', 'pause') || some(clause, 'relative', 'may', 'or')) return true;
  }
  const isReported = touches && has(last, ['to', 'mention']) && some(clause.slice(-5), 'mention');
  if (isReported && some(before, 'if', 'regardless', 'relative')) return true;
  return isInflected && !some(before.slice(-4), 'must', 'self') && !has(last, ['by']);
}
