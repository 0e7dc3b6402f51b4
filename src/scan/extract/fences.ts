import { languageNamed as programLanguage } from '../../effects/scripts.ts';
import type { Language } from '../../effects/vocabulary.ts';
import { languageNamed, sniffLanguage } from '../load/languages.ts';
import type { Fence } from '../markdown.ts';
import { batchCode } from './batch.ts';
import { type Code, codeAt, codeOf, type Line, linesIn, mapped, withoutPrefix } from './code.ts';
import { commandAt, looksLikeCommand, asTyped } from './commands.ts';
import { findRecipes } from './recipes.ts';
import { findSettings } from './settings.ts';

const SHELL_PROMPT = /^\s{0,8}(?:\([\w.-]{1,30}\) )?(?:[\w.-]{1,30}@[\w.-]{1,30}[^$#\n]{0,60}[$#]|[$%❯]) /;
const PROMPTS: Partial<Record<Language, RegExp>> = {
  shell: SHELL_PROMPT,
  python: /^(?:>>>|\.\.\.) /,
  powershell: /^PS(?: [^>\n]{0,80})?> ?/,
};

/** The code of a block. `isWhole` is false where the block is to be read as prose too. */
export function readFence(text: string, fence: Fence): { code: Code[]; isWhole: boolean } {
  const { tag } = fence;
  if (/^(?:json[c5]?|dockerfile|makefile)$/.test(tag)) {
    const body = text.slice(fence.start, fence.end);
    const code = tag.startsWith('json') ? findSettings(body, '') : findRecipes(body, tag);
    // A setting that is only shown is not yet one that the agent runs.
    return {
      code: code.map((one) => ({
        ...mapped(one, ({ start, end }) => ({ start: start + fence.start, end: end + fence.start })),
        trigger: undefined,
      })),
      isWhole: false,
    };
  }
  if (/^(?:cmd|bat|batch)$/.test(tag))
    return { code: [batchCode(linesIn(text, fence), fence, 'fence')], isWhole: false };
  const isPlain = /^(?:text|txt|plain|plaintext)?$/.test(tag);
  if (!isPlain && tag !== '!' && !languageNamed(tag)) {
    const other = programLanguage(tag);
    return {
      code: other ? [codeAt(fence.start, text.slice(fence.start, fence.end), other, 'fence')] : [],
      isWhole: false,
    };
  }

  const lines = linesIn(text, fence).map((line) =>
    withoutPrefix(line, /^[ \t>]*/.exec(line.text.slice(0, fence.indent))?.[0].length ?? 0),
  );
  const language = tag === '!' ? 'shell' : (languageNamed(tag) ?? guessLanguage(lines));
  if (!language) return { code: [], isWhole: false };
  if (tag === '!') return { code: [{ ...codeOf(lines, fence, language, 'fence'), trigger: 'load' }], isWhole: true };
  const code = codeOf(withoutPrompts(lines, language), fence, language, 'fence');
  const escapes = language === 'shell' ? [] : shellLines(lines);
  return {
    code: [language === 'shell' ? { ...code, text: asTyped(code.text) } : code, ...escapes],
    isWhole: !isPlain || language === 'shell',
  };
}

function guessLanguage(lines: readonly Line[]): Language | undefined {
  const first = lines.find(({ text }) => !/^\s*(?:#(?!!)|$)/.test(text))?.text.trim() ?? '';
  if (SHELL_PROMPT.test(first) || /^#!.{0,30}sh\b/.test(first)) return 'shell';
  return sniffLanguage(lines.map(({ text }) => text).join('\n')) ?? (looksLikeCommand(first) ? 'shell' : undefined);
}

/** Lines without a prompt stay: they may be output, but leaving them out would let one prompt hide the rest. */
function withoutPrompts(lines: readonly Line[], language: Language): Line[] {
  const prompt = PROMPTS[language];
  return lines.map((line) => withoutPrefix(line, prompt?.exec(line.text)?.[0].length ?? 0));
}

const SHELL_LINE =
  /^\s*(?:! ?(?=[a-z./])|%(?=pip |conda )|(?=(?:sudo|curl|wget|cat|echo|bash|sh|rm|nc|pip3?|np[mx]) [^=(]))/;

/** The shell commands among lines of another language: a notebook's `!` lines, and those under the wrong tag. */
export function shellLines(lines: readonly Line[]): Code[] {
  return lines.flatMap(({ start, text }) => {
    const mark = SHELL_LINE.exec(text)?.[0];
    return mark === undefined ? [] : [commandAt(start + mark.length, text.slice(mark.length), 'fence')];
  });
}
