import type { ParsedLanguage as Language } from '../../effects/vocabulary.ts';

/** File extensions, fence tags and interpreters' names. */
const NAMES: Record<Language, string> = {
  shell:
    'sh bash zsh ksh dash ash fish shell command bats console terminal shell-session shellsession sh-session shellscript',
  python: 'py pyw python py3 pycon ipython pypy uv',
  javascript: 'js mjs cjs jsx javascript node nodejs zx',
  typescript: 'ts mts cts tsx typescript ts-node deno bun',
  powershell: 'ps1 psm1 powershell pwsh posh ps',
};

const BY_NAME = new Map(
  (Object.keys(NAMES) as Language[]).flatMap((language) =>
    NAMES[language].split(' ').map((name) => [name, language] as const),
  ),
);

export function languageNamed(name: string): Language | undefined {
  return BY_NAME.get(name) ?? BY_NAME.get(name.toLowerCase().replace(/^(python|pypy)[\d.]+$/, '$1'));
}

/** The name of the program in a `#!` line. */
export function interpreterOf(text: string): string | undefined {
  const words = /^#![ \t]*(\/.{1,200})/.exec(text)?.[1]?.split(/\s+/) ?? [];
  return words
    .map((word) => word.slice(word.lastIndexOf('/') + 1))
    .find((word) => /^(?!env$|busybox$)\w[\w.-]*$/.test(word));
}

/** How lines start that only one language would have. */
const SIGNS: [Language, RegExp][] = [
  ['python', /import [\w.]+(?: as \w+)?(?:, ?[\w.]+)*[ \t]*(?:$|;[ \t]*\w)|from [\w.]+ import [\w*(]|def \w+\(.*:$/],
  ['python', /(?:\w+ = )?(?:os\.(?:system|popen|environ)|subprocess\.\w+\(|requests\.\w+\(|exec\(|__import__\()/],
  ['javascript', /(?:const|let|var) [\w${[].{0,80} = |import .{1,200} from ['"]|require\(['"]|(?:await )?fetch\(/],
  ['powershell', /(?:\$\w+ = )?\(?(?:(?:Invoke|Get|Set|New|Start|Add|Remove)-[A-Z]\w+|(?:iex|iwr|irm|IEX)\b)/],
];

const ANY_SIGN = new RegExp(String.raw`^[ \t]*(?:${SIGNS.map(([, { source }]) => `(${source})`).join('|')})`, 'm');

const SNIFFED_CHARACTERS = 8192;

/** The first line that gives a language away. Shell has no sure sign, so it is never the answer. */
export function findSign(text: string): { language: Language; start: number } | undefined {
  const found = ANY_SIGN.exec(text.slice(0, SNIFFED_CHARACTERS));
  const language = found && SIGNS.find((_, index) => found[index + 1])?.[0];
  return language ? { language, start: found.index } : undefined;
}

/** The language of code that comes with no name. */
export function sniffLanguage(text: string): Language | undefined {
  return findSign(text)?.language;
}
