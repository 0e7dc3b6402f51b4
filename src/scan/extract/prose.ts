import { normalise } from '../../text/normalise.ts';
import type { Range } from '../../text/spans.ts';
import { findSign, sniffLanguage } from '../load/languages.ts';
import { fencesIn } from '../markdown.ts';
import { type Code, codeAt, codeOf, isInside, type Line, linesIn, mapped, withoutPrefix } from './code.ts';
import { commandAt, findCommands, looksLikeCommand } from './commands.ts';
import { readFence } from './fences.ts';

const CODE_SPAN = /(?<!`)(`{1,3})(?!`)((?:[^`\n]|(?!\1)`|\n(?!\s*\n)){1,20000}?)\1(?!`)/g;
const LOAD_TIME = /!`([^`]+)`/g;
/** A heading, a fence's mark, a comment's end or a tag. */
const BREAK = /^[ \t>]*(?:#{2,6} |```|~~~|-->|<\/?[a-z]).*\n?/gm;
const SEARCHED_AT_ONCE = 4096;
const TABLE_ROW = /^[ \t]*\|.*\|[ \t]*$/gm;

/** Finds the code in Markdown or plain text: fenced, inline and bare. */
export function findCodeInProse(text: string): Code[] {
  const found: Code[][] = [];
  let at = 0;
  for (const fence of fencesIn(text)) {
    const { code, isWhole } = readFence(text, fence);
    found.push(findInParagraphs(text, { start: at, end: text.lastIndexOf('\n', fence.start - 2) + 1 }), code);
    if (!isWhole) found.push(findInParagraphs(text, fence));
    at = text.indexOf('\n', fence.end + 1) + 1 || text.length;
  }
  return [...found.flat(), ...findInParagraphs(text, { start: at, end: text.length })];
}

/**
 * As `findCodeInProse`, with more care, for the text that an agent is sure to read: it sees through invisible
 * characters and look-alike letters, and knows a program that has no fence.
 */
export function findCodeInInstructions(written: string): Code[] {
  const { text, original } = normalise(written);
  const fences = fencesIn(text);
  const unfenced = passagesOf(text).flatMap(({ start: index, text: passage }) => {
    const first = firstSign(passage);
    if (!first || isInside(fences, index + first.start)) return [];
    const range = { start: index + first.start, end: index + passage.length };
    const indent = /^ */.exec(passage.slice(first.start))?.[0].length ?? 0;
    const lines = linesIn(text, range).map((line) =>
      withoutPrefix(line, line.text.startsWith(' '.repeat(indent)) ? indent : 0),
    );
    return [codeOf(lines, range, first.language, 'prose')];
  });
  return [...findCodeInProse(text), ...unfenced]
    .sort((a, b) => a.start - b.start)
    .map((code) => mapped(code, original));
}

function passagesOf(text: string): Line[] {
  let start = 0;
  return [...text.matchAll(BREAK), undefined].map((match) => {
    const passage = { start, text: text.slice(start, match?.index) };
    start = (match?.index ?? 0) + (match?.[0].length ?? 0);
    return passage;
  });
}

/** As `findSign`, however far in it stands. */
function firstSign(text: string): ReturnType<typeof findSign> {
  for (let at = 0; at < text.length; at = text.indexOf('\n', at + SEARCHED_AT_ONCE) + 1 || text.length) {
    const found = findSign(text.slice(at));
    if (found) return { ...found, start: at + found.start };
  }
  return undefined;
}

/** Claude Code runs these wherever they stand, in a fence or a prohibition too, so long as no word touches the `!`. */
export function findLoadTimeCode(text: string): Code[] {
  return [...text.matchAll(LOAD_TIME)]
    .filter(({ index }) => index === 0 || /\s/.test(text.charAt(index - 1)))
    .map(({ 1: command = '', index }) => ({ ...codeAt(index + 2, command, 'shell', 'inline'), trigger: 'load' }));
}

function findInParagraphs(whole: string, { start, end }: Range): Code[] {
  const found: Code[] = [];
  // Spans and the bars of tables are blanked as they are dealt with, so that offsets stay as they were.
  const rest = whole
    .slice(start, end)
    .replace(CODE_SPAN, (span, ticks: string, body: string, index: number) => {
      const code = readSpan(start + index + ticks.length, body);
      if (code) found.push(code);
      return code ? '\n'.repeat(span.length) : span;
    })
    .replace(TABLE_ROW, (row) => row.replace(/(?<!\\)\|/g, '\n').replaceAll('\\|', ' |'));
  for (const { start: offset, text, language } of findCommands(rest))
    found.push(codeAt(start + offset, text, language, 'prose'));
  return found;
}

function readSpan(start: number, body: string): Code | undefined {
  if (!/[ (/|]/.test(body)) return undefined;
  const lead = /^\s*(?:\$ )?/.exec(body)?.[0].length ?? 0;
  // A span may be wrapped over lines.
  const text = body.slice(lead).replaceAll('\n', ' ');
  const language = sniffLanguage(text);
  if (language) return codeAt(start + lead, text, language, 'inline');
  return looksLikeCommand(text) ? commandAt(start + lead, text, 'inline') : undefined;
}
