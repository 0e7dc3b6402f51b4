import type { Language } from '../../effects/vocabulary.ts';
import { lastAtOrBefore, type Range } from '../../text/spans.ts';
import type { Snippet, Trigger } from '../skill.ts';

/** Code found in a text. Its range, and what `locate` gives, are offsets in that text. */
export interface Code extends Range {
  language: Language;
  text: string;
  form: Snippet['form'];
  /** Set where a machine runs it, whatever the words around it say. */
  trigger?: Trigger;
  locate: (start: number, end: number) => Range;
}

/** A line of code, with the offset at which it stands. */
export interface Line {
  start: number;
  text: string;
}

/** Code that stands in one piece. Its text may differ from the original, but not in length. */
export function codeAt(start: number, text: string, language: Language, form: Code['form']): Code {
  return {
    start,
    end: start + text.length,
    language,
    text,
    form,
    locate: (from, to) => ({ start: start + from, end: start + to }),
  };
}

/** Code with no text of its own in the file, such as an escaped string. Every part of it maps to its carrier. */
export function codeIn(carrier: Range, text: string, language: Language, trigger?: Trigger): Code {
  const range = { start: carrier.start, end: carrier.end };
  return { ...range, language, text, form: 'setting', trigger, locate: () => range };
}

/** Code put together from lines that have lost their indentation or prompts. */
export function codeOf(lines: readonly Line[], range: Range, language: Language, form: Code['form']): Code {
  let length = 0;
  const steps = lines.map(({ start, text }) => ({ offset: (length += text.length + 1) - text.length - 1, start }));
  const original = (offset: number): number => {
    const step = steps[lastAtOrBefore(steps, offset, (one) => one.offset)];
    return step ? Math.min(range.end, step.start + offset - step.offset) : range.start;
  };
  const text = lines.map((line) => line.text).join('\n');
  return {
    start: range.start,
    end: range.end,
    language,
    text,
    form,
    locate: (from, to) => ({ start: original(from), end: original(to) }),
  };
}

export function linesIn(text: string, { start, end }: Range): Line[] {
  let at = start;
  return text
    .slice(start, end)
    .split('\n')
    .map((line) => ({ start: (at += line.length + 1) - line.length - 1, text: line }));
}

export function withoutPrefix({ start, text }: Line, length: number): Line {
  return { start: start + length, text: text.slice(length) };
}

/** Code that was found in a part or a changed copy of a text, placed in the text itself. */
export function mapped(code: Code, original: (range: Range) => Range): Code {
  const { start, end } = original(code);
  const { language, text, form, trigger } = code;
  return { start, end, language, text, form, trigger, locate: (from, to) => original(code.locate(from, to)) };
}

/** Code that was found in a string's `value`, placed in the text that holds the string at `carrier`. */
export function inString(code: Code, value: string, carrier: Range, text: string): Code {
  const isVerbatim = text.startsWith(value, carrier.start);
  return mapped(code, ({ start, end }) =>
    isVerbatim ? { start: carrier.start + start, end: carrier.start + end } : carrier,
  );
}

/** `ranges` are in order, and do not overlap. */
export function isInside(ranges: readonly Range[], offset: number): boolean {
  return offset < (ranges[lastAtOrBefore(ranges, offset, (range) => range.start)]?.end ?? 0);
}
