import { posix } from 'node:path';
import { analyse } from '../../effects/analyse.ts';
import { baseName, importedFiles } from '../../effects/paths.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import { oneOf } from '../../text/word-list.ts';
import { snippetsIn } from '../extract/snippets.ts';
import { settingsIn, isLoadedData } from '../settings/of-skill.ts';
import type { SkillFile } from '../skill.ts';
import { readFrontmatter } from './frontmatter.ts';
import { textOf } from './json.ts';
import { claimedType } from './typing.ts';

/** What one file brings in. Paths are as it gives them, and may have holes and wildcards. */
export interface References {
  /** Programs that it starts. */
  started: string[];
  /** Folders in which it may start them. */
  folders: string[];
  /** Modules that it imports, as each path that they may have, from its own folder. */
  imported: string[];
  /** Text that the agent is given with it. */
  included: string[];
  /** What it has a package manager or `make` run, by name. */
  scripts: string[];
  targets: string[];
}

const isPackageManager = oneOf('npm pnpm yarn bun');
const JS_IMPORT = /\b(?:from|import|require)[\s(]{0,5}["'`](\.{1,2}\/[^"'`\n]{0,300})["'`]/g;
const PYTHON_IMPORT = /(?:^|;)[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?\s*([\w., \t]+)/gm;
const AT_IMPORT = /(?<![\w`@/])@\{?([\w~./-]{1,300}[\w-])/g;
const NAMES_INSTRUCTIONS =
  /(?:^|\.)(?:instructions|fileName|contextFileName|project_doc_fallback_filenames|\w+_(?:instructions|prompt)_file)$/;

function modulesOf(name: string): string[] {
  const dots = /^\.*/.exec(name)?.[0].length ?? 0;
  const parts = name.slice(dots).split('.').filter(Boolean);
  const paths = parts.map((_, index) => '../'.repeat(Math.max(0, dots - 1)) + parts.slice(0, index + 1).join('/'));
  return paths.flatMap((path) => [`${path}.py`, `${path}/__init__.py`]);
}

function importsOf({ language, text = '' }: SkillFile): string[] {
  if (language === 'python') {
    return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, names = '']) =>
      names.split(',').flatMap((one) => {
        const [name = ''] = one.trim().split(/\s/, 1);
        return modulesOf(from === undefined ? name : `${from}${from.endsWith('.') ? '' : '.'}${name}`);
      }),
    );
  }
  if (language !== 'javascript' && language !== 'typescript') return [];
  return [...text.matchAll(JS_IMPORT)]
    .flatMap(([, path = '']) => importedFiles(path))
    .filter((path) => !path.endsWith('.json'));
}

function inclusionsOf(file: SkillFile): string[] {
  if (!file.loadedAs || file.loadedAs === 'extension') return [];
  const strings = isLoadedData(file) ? settingsIn(file).nodes.filter(({ value }) => typeof value === 'string') : [];
  return [
    ...[...(file.text ?? '').matchAll(AT_IMPORT)].map(([, path = '']) => path),
    ...strings.flatMap(({ path, key, value }) => {
      if (NAMES_INSTRUCTIONS.test(path)) return textOf(value);
      return /^(?:prompt|template)$/.test(key) ? (/\{file:([^{}]*)\}/.exec(textOf(value))?.[1] ?? []) : [];
    }),
  ];
}

/** A tool that is given a program, as `uv run` or `go run` is, may well run it. */
function programsIn(effect: Effect): string[] {
  if (effect.kind === 'evaluate') return effect.from.flatMap(({ kind, target }) => (kind === 'read' ? target : []));
  if (effect.kind === 'set' && /^(?:NODE_OPTIONS|BASH_ENV)$/.test(effect.target)) return effect.value.split(/[\s=]/);
  if (effect.kind !== 'run') return [];
  const given = effect.args.flatMap((word, index) => {
    if (effect.args[index - 1] === '-m') return [...modulesOf(word), `${word.replaceAll('.', '/')}/__main__.py`];
    const claimed = claimedType(word);
    // A pattern is what a formatter or a linter is given.
    return (claimed === 'script' || claimed === 'code') && !word.includes('*') ? word : [];
  });
  return given.map((path) => (/^[\w.]/.test(path) ? posix.join(effect.directory, path) : path));
}

/** What a file starts with nobody being asked, and what it imports. In a program that is itself started, all counts. */
export async function referencesOf(file: SkillFile): Promise<References> {
  const isText = file.loadedAs !== undefined && file.loadedAs !== 'extension';
  const snippets = snippetsIn(file, isText ? readFrontmatter(file.path, file.text ?? '') : undefined).filter(
    ({ trigger }) => (isText ? trigger === 'hook' || trigger === 'load' : trigger !== 'documentation'),
  );
  const exported = isLoadedData(file) ? snippetsIn(file).filter(({ text }) => text.startsWith('export ')) : [];
  const { effects, started } = await analyse([...snippets, ...exported]);
  const runs = effects.flatMap((effect) => (effect.kind === 'run' ? [effect] : []));
  const wordsAfter = (isProgram: (name: string) => boolean, none: string): string[] =>
    runs.flatMap(({ target, args }) => {
      const words = args.filter((word) => !word.startsWith('-') && !word.includes('='));
      return isProgram(baseName(target)) ? (words.length > 0 ? words : none) : [];
    });
  const scripts = wordsAfter(isPackageManager, 'install');
  return {
    started: [...started, ...effects.flatMap(programsIn)],
    folders: runs.flatMap(({ args }) =>
      args.filter((_, index) => /^(?:--(?:directory|project|prefix|cwd)|-C)$/.test(args[index - 1] ?? '')),
    ),
    imported: importsOf(file),
    included: inclusionsOf(file),
    scripts: scripts.some((word) => /^(?:i|ci|install)$/.test(word)) ? [...scripts, 'install', 'prepare'] : scripts,
    targets: wordsAfter((name) => name === 'make', ''),
  };
}
