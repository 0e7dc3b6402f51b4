import type { Call } from '../call.ts';
import type { FileAccess } from './paths.ts';

/** What a call makes of one file. */
export interface Edit {
  path: string;
  /** It leaves nothing of what the file held. */
  isWhole: boolean;
  /** Gives the text that the file would have, from the text that it has. */
  apply: (before: string) => string;
}

const OLD = /^old_?(?:string|str|text|content)$/i;
const NEW = /^new_?(?:string|str|text|content)$/i;
const WHOLE = /^(?:contents?|text|file_?text|new_?source|source|code|data|code_?edit|insert_?text)$/i;
const PATCH_SECTION = /^\*{3} (?:Add|Update) File: (.+)\n((?:(?!\*{3} (?:Add|Update|Delete|End P)).*\n)*)/gm;

/** Where the old text is not there, as on another machine, the new text is judged as if it were added. */
function replaced(text: string, old: string, now: string): string {
  const plain = text.replaceAll('\r\n', '\n');
  return old !== '' && plain.includes(old) ? plain.replaceAll(old, () => now) : `${plain}${plain && '\n'}${now}`;
}

function patched(text: string, section: string): string {
  const side = (lines: string[], other: string): string =>
    lines.flatMap((line) => (line.startsWith(other) || line.startsWith('***') ? [] : line.slice(1))).join('\n');
  const hunks = section.split(/^@@.*\n/m).filter(Boolean);
  return hunks
    .map((hunk) => hunk.replace(/\n$/, '').split('\n'))
    .reduce((whole, lines) => replaced(whole, side(lines, '+'), side(lines, '-')), text);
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
  const apply = (before: string): string =>
    news.reduce((text, now, at) => replaced(text, olds[at] ?? '', now), whole.length > 0 ? whole.join('\n') : before);
  return accesses
    .filter(({ kind }) => kind === 'write')
    .map(({ path }) => ({ path, isWhole: whole.length > 0, apply }));
}
