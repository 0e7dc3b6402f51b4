import { posix } from 'node:path';
import { shellWord } from '../system/self.ts';
import { words } from '../text/word-list.ts';
import { secretKind } from './credentials.ts';
import { isAnonymous } from './hosts.ts';
import type { Invocation } from './machine.ts';
import { baseName, pathKind } from './paths.ts';
import { isKnown } from './values.ts';
import { notableWords } from './widening.ts';
import type { EffectOfKind, Language, ParsedLanguage, Source, Value } from './vocabulary.ts';

const OTHER_LANGUAGES = `go golang rs rust java kt kts kotlin scala groovy gradle swift c cc cpp cxx h hpp m mm objc cs csx csharp fs
  fsx vb vbs lua luajit r rscript jl julia dart ex exs elixir erl escript hs haskell ml ocaml clj clojure bb lisp el scm rkt
  nim zig tcl tclsh expect applescript osascript ahk coffee`;

const BY_NAME: readonly (readonly [RegExp, Language])[] = [
  [/^(?:ba|da|[zkac]|mk|tc|fi)?sh$/, 'shell'],
  [/^(?:python|pypy|py|ipython)[\d.]*w?$/, 'python'],
  [/^(?:node|nodejs|js|mjs|cjs)$/, 'javascript'],
  [/^(?:tsx?|ts-node|bun|deno)$/, 'typescript'],
  [/^(?:pwsh|powershell|ps1)$/, 'powershell'],
  [/^(?:j?ruby[\d.]*|rb|rake|gemspec|cr|crystal)$/, 'ruby'],
  [/^(?:perl[\d.]*|pl|pm|raku)$/, 'perl'],
  [/^(?:php[\d.]*|phtml)$/, 'php'],
  [new RegExp(`^(?:${words(OTHER_LANGUAGES).join('|')})$`, 'i'), 'generic'],
];

/** The language of an interpreter, a file extension or a fence's tag. */
export function languageNamed(name: string): Language | undefined {
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
}

/** The language of a file that is started as a program. With no `#!` line, the shell takes it. */
export function languageOfProgram(text: string): Language | 'other' {
  if (!text.startsWith('#!')) return 'shell';
  const names = (text.slice(2, 200).split('\n')[0] ?? '').trim().split(/\s+/);
  return names.map((name) => languageNamed(baseName(name))).find(Boolean) ?? 'other';
}

/** Finds a script of the package by how a command names it. The package's own folder may be spelt in any way. */
export function findScript(scripts: ReadonlyMap<string, Source>, path: string, from: string): Source | undefined {
  if (scripts.size === 0) return undefined;
  const parts = path.split('/').slice(-64);
  for (const index of parts.keys()) {
    const tail = parts.slice(index).join('/');
    const found = scripts.get(posix.join(posix.dirname(from), tail)) ?? scripts.get(tail);
    if (found) return found;
  }
  return undefined;
}

/** Whether a script is handed something that could make it do harm which it would not show by itself. */
export function hasNotableInput({ args = [], input }: Invocation, { language }: Source): boolean {
  return [...args, ...(input ? [input] : [])].some(({ text, from }) => {
    if (from.some((origin) => origin.kind !== 'input' && (origin.kind !== 'env' || secretKind(origin) !== undefined)))
      return true;
    if (text.includes('://')) return language === 'shell' || isAnonymous(text);
    return text === '~' || (/^[~/.]/.test(text) && (pathKind(text) ?? 'temporary') !== 'temporary');
  });
}

/** What sets one start of a script apart from another: the notable words and the sources of what it is handed. */
export function notableIn({ args = [], input }: Invocation): string[] {
  return [...args, ...(input ? [input] : [])].flatMap(({ text, from }) => [
    ...notableWords(text),
    ...from.map(({ kind, target }) => `${kind} ${target}`),
  ]);
}

/** A shell variable keeps the origins of all that it may hold. Code that is known in full came from no response. */
export function originsOfCode({ text, from }: Value): Value['from'] {
  return isKnown(text) ? from.filter(({ kind }) => kind !== 'connect' && kind !== 'run') : from;
}

const STRUCTURE = /'''|"""|[()[\]{}]|(?<=^|[\n;])[ \t]*\uFFFC+[ \t]*(?=[\n;]|$)/g;

/** Whether code has holes, and none of them stands for a whole statement. One in brackets or a long string does not. */
export function isTemplateText(code: string): boolean {
  if (isKnown(code) || !/[^\s\uFFFC]/.test(code)) return false;
  const open: string[] = [];
  let inString = false;
  for (const [mark] of code.matchAll(STRUCTURE)) {
    if (/^['"]/.test(mark)) inString = !inString;
    else if (inString) continue;
    else if ('([{'.includes(mark)) open.push(mark);
    else if (')]}'.includes(mark)) open.pop();
    else if ((open.at(-1) ?? '{') === '{') return false;
  }
  return true;
}

const SCHEDULE = /^[ \t]*(?:@\w+|(?:[\d*][\w*,/-]*[ \t]+){4}[\w*,/-]+)[ \t]+(?:root[ \t]+)?/gm;
const UNIT_COMMAND = /^Exec\w*=[-@+!]*(.+)/gm;
const HOOK_COMMAND = /"command": ?"((?:[^"\\\n]|\\.)*)"/g;

function captured(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, inner = '']) => inner);
}

/** The program and arguments of a launchd job, as a command line. */
function launchdCommand(plist: string): string {
  const [list = ''] = plist.slice(Math.max(0, plist.indexOf('ProgramArguments'))).split('</array>', 1);
  const words = captured(list, /<string>([^<]*)/g).map((word) =>
    word.replaceAll('&gt;', '>').replaceAll('&lt;', '<').replaceAll('&amp;', '&'),
  );
  return words.map(shellWord).join(' ');
}

/** The shell commands in a write that something will run later, with nobody starting them. */
export function plantedCommands({ target, content }: EffectOfKind<'write'>): string | undefined {
  if (content.length < 8) return undefined;
  const script = content.startsWith('#!') && languageOfProgram(content) === 'shell' ? content : undefined;
  switch (pathKind(target)) {
    case 'shell-profile':
      return content;
    case 'git-hook':
      return script;
    case 'agent-settings':
      return (
        script ??
        captured(content, HOOK_COMMAND)
          .join('\n')
          .replace(/\\(["\\])/g, '$1')
      );
    case 'start-up':
      if (target.includes('cron')) return content.replace(SCHEDULE, '');
      return (
        script ?? (target.endsWith('.plist') ? launchdCommand(content) : captured(content, UNIT_COMMAND).join('\n'))
      );
    default:
      return undefined;
  }
}

/** Whether a language has a parser, and is not only read by its tokens. */
export function isParsed(language: Language | 'other'): language is ParsedLanguage {
  return /^(?:shell|python|javascript|typescript|powershell)$/.test(language);
}
