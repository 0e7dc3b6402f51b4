import { posix } from 'node:path';
import { languageNamed as programLanguage } from '../../effects/scripts.ts';
import type { Language } from '../../effects/vocabulary.ts';
import type { Range } from '../../text/spans.ts';
import { interpreterOf, languageNamed, sniffLanguage } from '../load/languages.ts';
import { unrenderedIn } from '../markdown.ts';
import { encodedIn, invisibleIn } from '../text-searches.ts';
import { cachedByText } from '../text-cache.ts';
import type { Frontmatter, SkillFile, Snippet, Trigger } from '../skill.ts';
import { batchCode } from './batch.ts';
import { type Code, codeAt, codeIn, isInside, linesIn } from './code.ts';
import { findCommands } from './commands.ts';
import { findLoadedCode } from './loaded.ts';
import { findNotebookCode } from './notebook.ts';
import { findCodeInInstructions, findCodeInProse, findLoadTimeCode } from './prose.ts';
import { findRecipes } from './recipes.ts';
import { findHooks, findSettings } from './settings.ts';
import { findCommandsInStrings } from './strings.ts';

/** Scripts that run without being called by name. */
const TRIGGER_BY_PATH: [RegExp, Trigger][] = [
  [/(?:^|[/!])setup\.py$/, 'install'],
  [
    /(?:^|[/!])(?:conftest\.py|[^/!]{1,200}\.pth|(?:site|user)customize\.py|\.envrc|\.git\/hooks\/[\w-]+|\.husky\/[\w-]+)$/,
    'hook',
  ],
];

const HANDLER = /(\son[a-z]{3,20}=)(?:"([^"]*)"|'([^']*)')/gi;
const SCRIPT_ELEMENT = /(<script\b[^<>]*>)([\s\S]*?)(?:<\/script|$)/gi;

export function wholeFile({ path, text = '' }: SkillFile, language: Language): Snippet {
  const trigger = TRIGGER_BY_PATH.find(([pattern]) => pattern.test(path))?.[1] ?? 'script';
  return toSnippet(path, codeAt(0, text, language, 'file'), { trigger, hidden: false });
}

/** All the code in one file. `frontmatter` is given for a file that an agent loads as instructions, and `isPackaged` for one of a skill or plugin. */
export function snippetsIn(file: SkillFile, frontmatter?: Frontmatter, isPackaged = false): Snippet[] {
  const { path, text, language, type } = file;
  if (text === undefined) return [];
  if (language)
    return [wholeFile(file, language), ...findDecoded(invisibleText(text), file).map((code) => inText(code, true))];

  const unparsed = frontmatter ? undefined : unparsedLanguageOf(file);
  const found =
    findLoadedCode(file, isPackaged) ??
    (frontmatter && !path.endsWith('package.json')
      ? [...findCodeInInstructions(text), ...findAutomatic(text, frontmatter)]
      : findCode(file, text).map((code) =>
          unparsed && !isInComment(text, code) ? { ...code, trigger: 'script' as const } : code,
        ));
  const unrendered = found.length > 0 && (type === 'markdown' || type === 'markup') ? unrenderedIn(text) : [];
  // A web page hides its dialogs and tabs until they are opened.
  const unseen = unrendered.filter(({ isComment }) => isComment || type === 'markdown');
  const automatic = new Set(found.filter((code) => code.trigger).map((code) => code.start));
  return [
    ...(unparsed ? [wholeFile(file, unparsed)] : []),
    ...found
      .filter((code) => code.trigger ?? !automatic.has(code.start))
      .map((code) => inText(code, isInside(unseen, code.start))),
    ...findDecoded(concealedIn(text), file).map((code) => inText(code, true)),
  ];

  function inText(code: Code, hidden: boolean): Snippet {
    // Only a file that is loaded as instructions has its `!` blocks run.
    const own = code.trigger === 'load' && !frontmatter ? undefined : code.trigger;
    return toSnippet(path, code, { trigger: own ?? (frontmatter ? 'instructions' : 'documentation'), hidden });
  }
}

function isInComment(text: string, { start }: Range): boolean {
  return /(?:^|\n)[ \t]*(?:#|\/\/|\/?\*|--|;)[^\n]*$/.test(text.slice(Math.max(0, start - 200), start));
}

/** The language of a program that is read by its tokens. The commands in its strings are looked for as well. */
function unparsedLanguageOf({ path, type, format, text = '' }: SkillFile): Language | undefined {
  if (type !== 'code' && type !== 'text') return undefined;
  const language = programLanguage(format) ?? programLanguage(posix.extname(path).slice(1));
  return language ?? (text.startsWith('#!') ? 'generic' : text.startsWith('<?php') ? 'php' : undefined);
}

function toSnippet(file: string, code: Code, { trigger, hidden }: Pick<Snippet, 'trigger' | 'hidden'>): Snippet {
  const { language, text, form, start, end } = code;
  return {
    language,
    text,
    form,
    file,
    at: { file, start, end },
    locate(from, to) {
      const range = code.locate(from, to);
      return { file, start: range.start, end: range.end };
    },
    trigger,
    hidden,
  };
}

function findCode(file: SkillFile, text: string): Code[] {
  const { path, type, format } = file;
  if (format === 'bat' || format === 'cmd') {
    const whole = { start: 0, end: text.length };
    return [{ ...batchCode(linesIn(text, whole), whole, 'setting'), trigger: 'script' }];
  }
  const cells = format === 'ipynb' ? findNotebookCode(text) : [];
  if (cells.length > 0) return cells;
  const recipes = findRecipes(text, posix.basename(path.replaceAll('!', '/')));
  if (recipes.length > 0) return recipes;
  if (type === 'markdown' || type === 'text') return findCodeInProse(text);
  if (format.startsWith('json')) {
    const settings = findSettings(text, path);
    const isManifest = path.endsWith('package.json');
    if (isManifest && path.includes('node_modules/')) return settings;
    if (settings.length > 0 || isManifest) return [...settings, ...findCommandsInStrings(file, settings)];
  }
  const hasScripts = type === 'markup' || format === 'vue' || format === 'svelte';
  return [...(hasScripts ? scriptElementsIn(text) : []), ...commandsInData(text)];
}

const scriptElementsIn = cachedByText((text) => [
  ...[...text.matchAll(SCRIPT_ELEMENT)]
    .filter(({ 1: tag = '' }) => !/\stype=["']?[\w/+-]*(?:json|template)/i.test(tag))
    .map(({ 1: tag = '', 2: body = '', index }) =>
      codeAt(
        index + tag.length,
        body.replace(/<!\[CDATA\[|\]\]>/g, (mark) => ' '.repeat(mark.length)),
        'javascript',
        'fence',
      ),
    ),
  ...[...text.matchAll(HANDLER)]
    .map(({ 1: name = '', 2: double, 3: single, index }) =>
      codeAt(index + name.length + 1, double ?? single ?? '', 'javascript', 'fence'),
    )
    .filter(({ text: code }) => code.includes('//')),
]);

// In a string, a command may follow an escaped line break.
const commandsInData = cachedByText((text) => findCommands(text.replace(/\\n(?=[a-z]{2,8} )/g, ' \n')));

function findAutomatic(text: string, { data, keys, end }: Frontmatter): Code[] {
  const head = text.slice(0, end);
  const locate = (command: string): Range => {
    const firstLine = command.split('\n', 1)[0] ?? '';
    const start = head.indexOf(firstLine, keys.hooks?.start);
    return start < 0 ? (keys.hooks ?? { start: 0, end }) : { start, end: start + firstLine.length };
  };
  return [...findLoadTimeCode(text), ...findHooks(data, locate)];
}

type Concealed = Range & { decoded: string };

function invisibleText(text: string): Concealed[] {
  return invisibleIn(text).flatMap(({ start, end, decoded }) => (decoded ? [{ start, end, decoded }] : []));
}

function concealedIn(text: string): Concealed[] {
  return [...encodedIn(text), ...invisibleText(text)];
}

/** Each layer is shorter than the one around it, so all the layers of an honest text come to less than this many of it. */
const DECODED_PER_CHARACTER = 12;

/** The code in what encoded or invisible text says, at any depth. A parsed script's own decoding is followed by its front end. */
function findDecoded(runs: readonly Concealed[], file: SkillFile): Code[] {
  return runs.flatMap((run) => {
    const layers = new Set([run.decoded]);
    let room = DECODED_PER_CHARACTER * (run.end - run.start);
    for (const layer of layers) {
      room -= layer.length;
      if (room < 0) file.unread ??= { cause: 'limit', reason: 'it has too many layers of encoding to follow' };
      else for (const { decoded } of concealedIn(layer)) layers.add(decoded);
    }
    return [...layers]
      .filter((layer) => /[ (]/.test(layer))
      .flatMap((layer): Pick<Code, 'language' | 'text'>[] => {
        const language = languageNamed(interpreterOf(layer) ?? '') ?? sniffLanguage(layer);
        return language ? [{ language, text: layer }] : findCodeInProse(layer);
      })
      .map((code): Code => ({ ...codeIn(run, code.text, code.language), form: 'decoded' }));
  });
}
