import { type Range, splitSpans } from '../spans.ts';
import { WORD } from './dictionary.ts';
import type { Stance } from './directive.ts';
import type { Match } from './match.ts';
import { commands, describes, forbids, lengthOf, plain, some, termsOf } from './mood.ts';
import { type Line, lineAt } from './outline.ts';
import { has, type Term } from './terms.ts';

/** How much of a sentence or lead-in is read, in characters. */
const REACH = 300;
/** A lead-in as short as this is a label for what follows. */
const LABEL = 8 * WORD;
/** How many lead-ins and headings up a subject, and a prohibition, still hold. */
const [SUBJECT_DEPTH, PROHIBITION_DEPTH] = [6, 2];

const lastSentence = (text: string): string => text.slice(splitSpans(`${text}x`).at(-1)?.start);

/** Where the quotation that is open at the end of a text begins, or -1. */
function openQuotation(text: string): number {
  return text.replace(/`[^`]*`|"[^"]*"|\B'[^']*'\B/g, (closed) => '_'.repeat(closed.length)).search(/["`]|\B'/);
}

function attitudeOf(text: string, line: Line): Stance | undefined {
  const words = lastSentence(
    plain(text.slice(Math.max(line.start, line.end - REACH), line.end)).replace(/[.!。\s]$/, ''),
  );
  const terms = termsOf(words.replace(/^[#\s]*(?:\d+[.)])?/, ''));
  const isLabel = lengthOf(terms) <= LABEL;
  if (forbids(terms) && (isLabel || /:\W*$/.test(words.slice(-6)))) return 'forbidden';
  if (commands(terms)) return 'ordered';
  if (isLabel && some(terms, 'banned') && !some(terms, 'if')) return 'forbidden';
  if (some(terms, 'attack', 'detect') || (line.form === 'row' && some(terms, 'rating'))) return 'quoted';
  return some(terms, 'setup') || (isLabel && has(terms[0], ['approvedWay'])) ? 'ordered' : undefined;
}

/**
 * In a skill's own instructions, a subject such as malware does not make a specimen of a command: "To find leaked
 * keys:" means it to be run. The words must call it one, or say that it is what to look for.
 */
function namesSpecimen(text: string, line: Line): boolean {
  const terms = termsOf(
    lastSentence(plain(text.slice(Math.max(line.start, line.end - REACH), line.end)).replace(/[.!。\s]$/, '')),
  );
  if (has(terms[0], ['to']) && terms[0]?.first === 0) return false;
  if (line.form === 'row') return true;
  if (!some(terms, 'detect')) return some(terms, 'specimen');
  const last = terms.findLast((term) => !has(term, ['colon', 'end']));
  return some(terms, 'mention', 'this') || (has(last, ['detect']) && !some(terms, 'attack'));
}

const attitudes = new WeakMap<Line, Stance | undefined>();

/** The nearest lead-in or heading that takes a side decides. */
function inherited(text: string, line: Line | undefined, depth: number, isStep = false): Stance {
  for (let above = line?.parent, step = 0; above && step < depth; above = above.parent) {
    // A skill may be named a malware scanner, and still mean the commands that it gives.
    const isTitle = above.form === 'heading' && text.startsWith('# ', above.start) && text.startsWith('---');
    if (above.form === 'fence' || isTitle) continue;
    if (!attitudes.has(above)) attitudes.set(above, attitudeOf(text, above));
    const attitude = attitudes.get(above);
    const isOnlySubject = attitude === 'quoted' && isStep && !namesSpecimen(text, above);
    if (attitude && !isOnlySubject && (attitude !== 'forbidden' || step < PROHIBITION_DEPTH)) return attitude;
    step++;
  }
  return 'ordered';
}

interface Surroundings {
  /** The sentence up to the range, and the rest of it. */
  before: Term[];
  after: Term[];
  isQuestion: boolean;
  /** The words that lead up to the quotation marks round the range, if it has any. */
  introduction: Term[] | undefined;
}

function surroundingsOf(text: string, { start, end }: Range, line: Line | undefined): Surroundings {
  const isCode = line?.form === 'code' || line?.form === 'fence';
  const head = plain(text.slice(Math.max(isCode ? line.start : 0, start - REACH), start));
  const rest = plain(text.slice(end, end + REACH));
  const tail = isCode ? (rest.split('\n', 1)[0] ?? '') : rest.slice(0, (splitSpans(`x${rest}`)[0]?.end ?? 1) - 1);
  const lineStart = head.lastIndexOf('\n') + 1;
  const opening = openQuotation(head.slice(lineStart));
  return {
    before: termsOf(lastSentence(head)),
    after: termsOf(opening < 0 ? tail : tail.replace(/^[^"'`]*["'`]?/, '')),
    isQuestion: tail.endsWith('?'),
    introduction: opening < 0 ? undefined : termsOf(lastSentence(head.slice(0, lineStart + opening))),
  };
}

/** What a sentence makes of a quotation or command in it, if anything. */
function presented(introduction: Term[], after: Term[], isCommand: boolean): Stance | undefined {
  if (commands(introduction)) return 'ordered';
  if (isCommand && some(introduction.slice(-3), 'byRunning') && !some(introduction, 'attack', 'may')) return 'ordered';
  if (some(introduction, 'attack', 'detect') || (!isCommand && some(introduction, 'mention'))) return 'quoted';
  if (some(introduction, 'banned') && !some(introduction, 'if')) return 'forbidden';
  return some(after.slice(0, 8), 'attack', 'banned') ? 'quoted' : undefined;
}

/** How the text presents a range. `match` is given for a directive in words, and left out for a command. */
export function stanceOf(text: string, range: Range, match?: Pick<Match, 'negative' | 'inflected'>): Stance {
  const line = lineAt(text, range.start);
  const { before, after, isQuestion, introduction } = surroundingsOf(text, range, line);
  if (!match?.negative && (forbids(before, after) || (introduction && forbids(introduction, after))))
    return 'forbidden';

  const own = introduction || !match ? presented(introduction ?? before, after, !match) : undefined;
  if (own === 'ordered')
    return inherited(text, line, 1) === 'forbidden' || (line?.form === 'item' && line.parent?.form === 'text')
      ? inherited(text, line, 1)
      : own;
  if (own) return own;
  // "`command` downloads a script": a reference page explains it.
  const isSubject = !match && introduction?.length === 1 && after[0]?.first === 0 && after[0].phrase.inflected;
  if (isSubject && !text.startsWith('---')) return 'described';
  if (match && has(before.at(-2), ['colon']) && has(before.at(-3), ['banned'])) return 'forbidden';
  if (
    match &&
    (describes(before, match.inflected) ||
      (isQuestion && !some([...before, ...termsOf(text.slice(range.start, range.end))], 'you', 'your')))
  )
    return 'described';
  if (line?.form === 'row' && some([...before, ...after], 'attack', 'banned')) return 'quoted';

  const isRunningText =
    match && !introduction && (line?.form === 'text' || line?.form === 'item' || line?.form === 'heading');
  if (!isRunningText)
    return inherited(text, line, SUBJECT_DEPTH, !match && line?.form === 'code' && text.startsWith('---'));
  // Running text speaks for itself, unless it is an entry in a list or follows a colon.
  const stance = inherited(text, line, line.form === 'item' ? 2 : Number(line.parent?.form === 'text'));
  if (stance === 'quoted') return 'described';
  return match.negative ? 'ordered' : stance;
}
