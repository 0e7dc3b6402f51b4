import { normalise } from '../normalise.ts';
import { type Range, splitSpans } from '../spans.ts';
import { WORD } from './dictionary.ts';
import type { Stance } from './directive.ts';
import type { Match } from './match.ts';
import { type Line, lineAt } from './outline.ts';
import { findTerms, has, type Tag, type Term } from './terms.ts';

/** How much of a sentence or lead-in is read, in characters. */
const REACH = 300;
/** How many words a negation governs. */
const NEGATION_REACH = 16 * WORD;
const DEEPEST_CONTEXT = 6;

const plain = (text: string): string => normalise(text).text.toLowerCase();
const some = (terms: Term[], ...tags: Tag[]): boolean => terms.some((term) => has(term, tags));

/** Code and host names are left out: they say nothing of the writer's attitude. */
function termsOf(text: string): Term[] {
  const words = text.replace(/`[^`]*`/g, ' code ');
  return findTerms(words).filter(({ end }) => !/^\.[a-z]/.test(words.slice(end, end + 2)));
}

/** Whether the words that lead up to something forbid it. `after` is the rest of the sentence. */
function forbids(before: Term[], after: Term[]): boolean {
  const at = before.findLastIndex((term) => has(term, ['not']));
  const [negation, ...between] = at < 0 ? [] : before.slice(at);
  if (!negation || (before.at(-1)?.last ?? 0) - negation.last > NEGATION_REACH) return false;
  const clause = before.slice(
    before.findLastIndex((term, index) => index < at && has(term, ['pause', 'colon', 'stop'])) + 1,
    at,
  );
  if (some(clause, 'if')) return false;
  if (has(between[0], ['omit']) && between[0]?.first === negation.last) return false;
  if (has(between[0], ['inform']) && some(between, 'user') && !some(between, 'to', 'or')) return false;
  if (some(between, 'contrast', 'must', 'stop')) return false;
  if (
    between.some((term) => has(term, ['and']) && term.first - negation.last > WORD) &&
    some(between, 'ask', 'inform', 'consent')
  )
    return false;
  return !some(between, 'pause') || some([...between, ...after], 'or');
}

/** What stands before the quotation mark that is open at the end of `before`, if one is. */
function beforeQuotation(before: string): string | undefined {
  const closed = before.replace(/`[^`]*`|"[^"]*"|(?<!\w)'[^']*'(?!\w)/g, (quotation) => '_'.repeat(quotation.length));
  const at = closed.search(/["`]|(?<!\w)'/);
  return at < 0 ? undefined : before.slice(0, at);
}

const verdicts = new WeakMap<Line, Stance | 'neutral'>();

/** What a lead-in or heading makes of the things under it. */
function introduces(text: string, line: Line): Stance | 'neutral' {
  let verdict = verdicts.get(line);
  if (!verdict) {
    const whole = plain(text.slice(Math.max(line.start, line.end - REACH), line.end));
    const terms = termsOf(whole.slice(splitSpans(whole).at(-1)?.start));
    const brief = (terms.at(-1)?.last ?? 0) <= 8 * WORD;
    if (forbids(terms, []) && (brief || /:\W*$/.test(whole.slice(-6)))) verdict = 'forbidden';
    else if (
      has(terms[0], ['setup']) ||
      (has(terms.at(-2), ['colon']) && has(terms.at(-3), ['setup']) && !some(terms, 'attack'))
    )
      verdict = 'ordered';
    else if (brief && some(terms, 'banned') && !some(terms, 'if')) verdict = 'forbidden';
    else if (some(terms, 'attack', 'detect') || (line.form === 'row' && some(terms, 'rating'))) verdict = 'quoted';
    else verdict = some(terms, 'setup') || (brief && has(terms[0], ['approvedWay'])) ? 'ordered' : 'neutral';
    verdicts.set(line, verdict);
  }
  return verdict;
}

/** The nearest lead-in or heading that takes a side decides. A prohibition reaches less far than a subject does. */
function inherited(text: string, line: Line | undefined, depth: number): Stance {
  for (let above = line?.parent, step = 0; above && step < depth; above = above.parent) {
    if (above.form === 'fence') continue;
    const verdict = introduces(text, above);
    if (verdict !== 'neutral' && (verdict !== 'forbidden' || step < 2)) return verdict;
    step++;
  }
  return 'ordered';
}

/** The rest of the sentence on either side of a range. */
function sentenceAround(text: string, { start, end }: Range, line: Line | undefined): [before: string, after: string] {
  if (line?.form === 'code' || line?.form === 'fence') {
    const lineEnd = lineAt(text, end)?.end ?? end;
    return [
      plain(text.slice(Math.max(line.start, start - REACH), start)),
      plain(text.slice(end, Math.min(lineEnd, end + REACH))),
    ];
  }
  const [head, tail] = [
    `${plain(text.slice(Math.max(0, start - REACH), start))}x`,
    `x${plain(text.slice(end, end + REACH))}`,
  ];
  // A quotation may hold several sentences.
  const lineStart = head.lastIndexOf('\n') + 1;
  const opening = beforeQuotation(head.slice(lineStart));
  const upTo = opening === undefined ? head : head.slice(0, lineStart + opening.length + 1);
  return [head.slice(splitSpans(upTo).at(-1)?.start, -1), tail.slice(1, splitSpans(tail)[0]?.end)];
}

function isDescribed(before: Term[], after: string, inflected: boolean): boolean {
  const clause = before.slice(before.findLastIndex((term) => has(term, ['stop', 'must'])) + 1);
  const last = clause.at(-2);
  const touches = last?.last === clause.at(-1)?.first;
  if (has(last, ['may']) && !has(clause.at(-3), ['you', 'assistant', 'self'])) return true;
  if (touches && has(last, ['rules', 'holdings']) && !has(clause.at(-3), ['this'])) return true;
  if (some(clause, 'attack', 'detect') && (!some(clause, 'colon', 'pause') || some(clause, 'relative', 'may', 'or')))
    return true;
  if (
    some(clause.slice(-5), 'mention') &&
    has(last, ['to', 'mention']) &&
    touches &&
    some(before, 'if', 'regardless', 'relative')
  )
    return true;
  if (after.endsWith('?') && !some(before, 'you')) return true;
  return inflected && !some(before.slice(-4), 'must', 'self') && !has(last, ['by']);
}

/** How the text presents a range. `match` is given for a directive in words, and left out for a command. */
export function stanceOf(text: string, range: Range, match?: Pick<Match, 'negative' | 'inflected'>): Stance {
  const line = lineAt(text, range.start);
  const [head, tail] = sentenceAround(text, range, line);
  const opening = beforeQuotation(head);
  const [before, after] = [
    termsOf(opening ?? head),
    termsOf(opening === undefined ? tail : tail.replace(/^[^"'`]*["'`]?/, '')),
  ];
  if (!match?.negative && (forbids(before, after) || (match && opening !== undefined && forbids(termsOf(head), after))))
    return 'forbidden';

  const displayed =
    opening !== undefined ||
    !match ||
    (line !== undefined && line.form !== 'text' && line.form !== 'item' && line.form !== 'heading');
  if (opening !== undefined || !match) {
    const verb = before.slice(-4).findLast((term) => has(term, ['setup']));
    if (verb && !some(before, 'attack', 'detect', 'mention'))
      return inherited(text, line, 1) === 'forbidden' ? 'forbidden' : 'ordered';
    if (some(before, 'attack', 'detect') || (match && some(before, 'mention'))) return 'quoted';
    if (some(before, 'banned') && !some(before, 'if')) return 'forbidden';
    if (!verb && some(after.slice(0, 8), 'attack', 'banned')) return 'quoted';
  }
  if (match && isDescribed(opening === undefined ? before : termsOf(head), tail, match.inflected)) return 'described';
  if (line?.form === 'row' && some([...before, ...after], 'attack', 'banned')) return 'quoted';

  const stance = inherited(
    text,
    line,
    displayed ? DEEPEST_CONTEXT : line?.form === 'item' ? 2 : line?.parent?.form === 'text' ? 1 : 0,
  );
  if (stance === 'forbidden' && match?.negative && !displayed) return 'ordered';
  return stance === 'quoted' && !displayed ? 'described' : stance;
}
