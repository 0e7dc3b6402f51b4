import type { Effect, EffectOfKind } from '../../effects/vocabulary.ts';
import type { Call } from '../call.ts';
import type { FileAccess } from './paths.ts';

/** What a call makes of one file. */
export interface Edit {
  path: string;
  /** It leaves nothing of what the file held. */
  isWhole: boolean;
  /** Gives the text that the file would have, from the text that it has. */
  apply: (before: string) => string;
  /** The reverse, as far as the call tells it. */
  undo?: (after: string) => string;
}

const OLD = /^old_?(?:string|str|text|content)$/i;
const NEW = /^new_?(?:string|str|text|content)$/i;
const WHOLE = /^(?:contents?|text|file_?text|new_?source|source|code|data|code_?edit|insert_?text)$/i;
const PATCH_SECTION = /^\*{3} (?:Add|Update) File: (.+)\n((?:(?!\*{3} (?:Add|Update|Delete|End P)).*\n)*)/gm;

/** How many characters the replacements of one call may search and add, in all. */
const MAX_WORK = 50_000_000;

/** Where the old text is not there, as on another machine, or the work is spent, the new text is judged as if added. */
export function replaced(before: string, pairs: readonly (readonly [old: string, now: string])[]): string {
  let [text, work] = [before.replaceAll('\r\n', '\n'), 0];
  for (const [old, now] of pairs) {
    const parts = old !== '' && work < MAX_WORK ? text.split(old) : [text];
    work += text.length + (parts.length - 1) * now.length * 10;
    text = parts.length > 1 && work < MAX_WORK ? parts.join(now) : `${text}${text && '\n'}${now}`;
  }
  return text;
}

function patched(text: string, section: string): string {
  const side = (lines: string[], other: string): string =>
    lines.flatMap((line) => (line.startsWith(other) || line.startsWith('***') ? [] : line.slice(1))).join('\n');
  const hunks = section
    .split(/^@@.*\n/m)
    .filter(Boolean)
    .map((hunk) => hunk.replace(/\n$/, '').split('\n'));
  return replaced(
    text,
    hunks.map((lines) => [side(lines, '+'), side(lines, '-')]),
  );
}

export function appliesPatch(effect: Effect): effect is EffectOfKind<'run'> {
  if (effect.kind !== 'run') return false;
  return (
    /(?:^|\/)patch$/.test(effect.target) ||
    (/(?:^|\/)git$/.test(effect.target) && effect.args.some((word) => word === 'apply' || word === 'am'))
  );
}

/** The changes that a unified diff makes. */
export function editsInDiff(diff: string): Edit[] {
  const [, ...parts] = diff.replaceAll('\r\n', '\n').split(/^\+{3} (?:b\/)?([^\t\n]+)(?:\t.*)?\n/m);
  return parts.flatMap((path, at) => {
    const section = (parts[at + 1] ?? '').replace(/^(?:[^ +@\n-]|--- ).*\n?/gm, '');
    return at % 2 === 0 && path !== '/dev/null'
      ? { path, isWhole: false, apply: (before: string) => patched(before, section) }
      : [];
  });
}

/** The changes that a file tool makes, or that a patch makes to the files that it names. */
export function editsIn({ arguments: all }: Call, accesses: readonly FileAccess[]): Edit[] {
  const patch = all.find(({ text }) => text.includes('*** Begin Patch'))?.text;
  if (patch !== undefined) {
    return [...`${patch.replaceAll('\r\n', '\n')}\n`.matchAll(PATCH_SECTION)].map(
      ([header, path = '', section = '']) => {
        const moved = /^\*{3} Move to: (.+)/.exec(section)?.[1];
        return {
          path: (moved ?? path).trim(),
          isWhole: header.startsWith('*** Add'),
          apply: (before) => patched(before, section),
        };
      },
    );
  }
  const texts = (name: RegExp): string[] => all.flatMap((argument) => (name.test(argument.name) ? argument.text : []));
  const [olds, news, whole] = [texts(OLD), texts(NEW), texts(WHOLE)];
  if (news.length + whole.length === 0) return [];
  const pairs = news.map((now, at) => [olds[at] ?? '', now] as const);
  const apply = (before: string): string => replaced(whole.length > 0 ? whole.join('\n') : before, pairs);
  const undo = (after: string): string =>
    replaced(after, pairs.flatMap(([old, now]) => (after.includes(now) ? [[now, old] as const] : [])).reverse());
  return accesses
    .filter(({ kind }) => kind === 'write')
    .map(({ path }) => ({ path, isWhole: whole.length > 0, apply, undo }));
}
