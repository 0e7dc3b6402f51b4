import type { Range } from '../../../text/spans.ts';
import { checkCount } from '../limits.ts';
import type { Holder } from '../types.ts';
import { BACKSLASH, closingQuote, fromBackslash } from './quoted.ts';
import { type Piece, type Slot, unescaped, verbatim } from './slot.ts';

/** Indent and dashes, then a key if there is one. */
const ENTRY =
  /( {0,200}(?:-(?: +|(?=\r?\n|$))){0,20})(?:('[^'\n]{1,200}'|"[^"\n]{1,200}"|[^\s'"#:[{<*|>`][^\n:]{0,80}):(?: +|(?=\r?\n|$)))?/y;
const SKIPPED_LINE = /(?:---|\.\.\.)?[ \t\r]*(?:\n|$)/y;
const BLOCK_HEADER = /[|>][+\-\d]{0,2} *\r?\n\s*/y;
const FOLD = /\r?\n\s*/g;
const SINGLE_QUOTED = /''|\r?\n\s*/g;
const LINE_START = /\r?\n[ \t]*/g;
const INDENT = /(?:[ \t\r]*\n)*( *)/y;
let doubleQuoted: RegExp | undefined;

/** One line break reads as a space, and each further one as a line break. */
const fold = (gap: string): string => '\n'.repeat(gap.split('\n').length - 2) || ' ';

function lineEnd(raw: string, from: number): number {
  const at = raw.indexOf('\n', from);
  return at < 0 ? raw.length : raw[at - 1] === '\r' && at > from ? at - 1 : at;
}

/** The end of the last line after `from` that is indented further than `indent`. */
function indentedEnd(raw: string, from: number, indent: number): number {
  for (let end = lineEnd(raw, from); ; end = lineEnd(raw, INDENT.lastIndex)) {
    INDENT.lastIndex = end;
    if (end === raw.length || (INDENT.exec(raw)?.[1]?.length ?? 0) <= indent) return end;
  }
}

function closingSingleQuote(raw: string, open: number): number {
  let at = raw.indexOf("'", open + 1);
  while (at >= 0 && raw[at + 1] === "'") at = raw.indexOf("'", at + 2);
  return at < 0 ? raw.length : at;
}

function readQuoted(raw: string, range: Range): Piece[] {
  if (raw[range.start - 1] === "'")
    return unescaped(raw, range, SINGLE_QUOTED, (gap) => (gap === "''" ? "'" : fold(gap)));
  doubleQuoted ??= new RegExp(String.raw`\\\r?\n[ \t]*|${BACKSLASH.source}|${FOLD.source}`, 'g');
  return unescaped(raw, range, doubleQuoted, (escape) => {
    if (!escape.startsWith('\\')) return fold(escape);
    return escape.includes('\n') ? '' : fromBackslash(escape);
  });
}

function readScalar(raw: string, start: number, indent: number): { pieces: Piece[]; end: number } {
  if (raw[start] === '"' || raw[start] === "'") {
    const close = raw[start] === '"' ? closingQuote(raw, start) : closingSingleQuote(raw, start);
    return { pieces: readQuoted(raw, { start: start + 1, end: close }), end: Math.min(close + 1, raw.length) };
  }
  const end = indentedEnd(raw, start, indent);
  BLOCK_HEADER.lastIndex = start;
  if (!BLOCK_HEADER.test(raw)) return { pieces: unescaped(raw, { start, end }, FOLD, fold), end };
  const range = { start: Math.min(BLOCK_HEADER.lastIndex, end), end };
  const pieces = raw[start] === '>' ? unescaped(raw, range, FOLD, fold) : unescaped(raw, range, LINE_START, () => '\n');
  return { pieces, end };
}

/** Follows the indentation: gives the mapping that each key belongs to. A dash begins a new one. */
function nesting(outer: Holder | undefined): (lead: string, field: string | undefined) => Holder {
  const open: { indent: number; holder: Holder }[] = [];
  return (lead, field) => {
    const kept = lead.includes('-') ? lead.length - 1 : lead.length;
    let closed: Holder | undefined;
    while ((open.at(-1)?.indent ?? -1) > kept) closed = open.pop()?.holder;
    const top = open.at(-1);
    if (top?.indent === lead.length) return top.holder;
    const holder = { parent: top?.holder ?? outer, field: closed ? closed.field : field };
    open.push({ indent: lead.length, holder });
    return holder;
  };
}

/**
 * Reads the block YAML that tools print. A full parser would cost a hook its start-up time, and would refuse text that
 * was cut short. Text with any line that is not an entry is not YAML.
 */
export function readYaml(raw: string, outer?: Holder): Slot[] | undefined {
  const slots: Slot[] = [];
  let field: string | undefined;
  let holder = outer;
  const holderOf = nesting(outer);
  let [at, entries, afterValue] = [raw.startsWith('\uFEFF') ? 1 : 0, 0, false];
  while (at < raw.length) {
    SKIPPED_LINE.lastIndex = ENTRY.lastIndex = at;
    if (SKIPPED_LINE.test(raw)) {
      [at, afterValue] = [SKIPPED_LINE.lastIndex, false];
      continue;
    }
    const [entry = '', lead = '', key] = ENTRY.exec(raw) ?? [];
    const start = at + entry.length;
    if (entries > 0 && key === undefined && raw[start] === '#') {
      at = lineEnd(raw, start);
      slots.push({ pieces: [verbatim(raw, start + 1, at)], place: 'field' });
      continue;
    }
    // "Please do the following:" starts prose, not a mapping.
    if (
      afterValue ||
      (key === undefined ? !lead.includes('-') : /^[^'"]\S* \S+ \S+ /.test(key) && start === lineEnd(raw, start))
    ) {
      return undefined;
    }
    if (key !== undefined) {
      const quote = /^['"]/.test(key) ? 1 : 0;
      const name = verbatim(raw, at + lead.length + quote, at + lead.length + key.length - quote);
      holder = holderOf(lead, field);
      field = name.text;
      slots.push({ pieces: [name], place: 'key', holder });
    }
    checkCount(++entries, 'values');
    at = start;
    if (start === lineEnd(raw, start)) continue;
    const { pieces, end } = readScalar(raw, start, key === undefined ? lead.lastIndexOf('-') : lead.length);
    slots.push({ pieces, place: 'field', field, holder });
    [at, afterValue] = [end, true];
  }
  return entries > 1 || /^\S+: ['"|>]|^- ['"]/.test(raw.slice(0, 100)) ? slots : undefined;
}
