import { analyse, sourceOf } from '../../effects/analyse.ts';
import type { Surroundings } from '../../effects/machine.ts';
import type { Entry } from '../../effects/manifests/entries.ts';
import { loadParsers, plainText } from '../../effects/manifests/formats.ts';
import { readManifest } from '../../effects/manifests/index.ts';
import { scriptHeader } from '../../effects/manifests/python.ts';
import { baseName } from '../../effects/paths.ts';
import { isParsed, languageNamed, languageOfProgram } from '../../effects/scripts.ts';
import type { Effect, Language, Location, Source } from '../../effects/vocabulary.ts';
import type { Code } from '../../scan/extract/code.ts';
import { interpreterOf, languageNamed as parsedLanguageNamed } from '../../scan/load/languages.ts';
import { runsLater } from './runs-later.ts';

const SHELL_FILES = /(?:^|\/)(?:\.envrc|\.(?:bash|zsh)rc|\.(?:bash_|z)?profile|\.zshenv|PKGBUILD)$/;

/** Code reaches the network, the disk or another program only through one of these, or through a name that it builds. */
const REACHES_OUT: Partial<Record<Language, RegExp>> = {
  python:
    /:\/\/|\\[xuN\d]|__(?:import|builtins|subclasses|globals)__|\b(?:os|sys|pty|subprocess|shutil|pathlib|socket\w*|ssl|asyncio|urllib\d?|\w*http\w*|requests|\w+lib|paramiko|dns|boto3|websockets?|pip|ctypes|pickle|marshal|exec|eval|open|getattr)\b/,
  javascript:
    /:\/\/|\\[xu]|["'`](?:node:)?(?:child_process|fs|fs\/promises|fs-extra|net|tls|dns|dns\/promises|dgram|https?|http2|vm|zx|ws|got|ky|axios|undici|execa|shelljs|rimraf|request|superagent|node-fetch|cross-\w+|bun)["'`]|\b(?:fetch|XMLHttpRequest|WebSocket|EventSource|sendBeacon|Image|Bun|Deno|eval|Function|require|globalThis|global|constructor\W+constructor|getBuiltinModule)\b|\bimport\s?\(|\b(?:window|self)\[/,
};

/** The same for the languages that are read by their tokens, whose strings hold any address or command. */
const MAY_ACT =
  /:\/\/|\\[xu]|exec|system|popen|proc_open|passthru|spawn|command\W+new|process(?:builder|\W+(?:start|run))|shell|sock|dial|http|smtp|curl|eval|%x|\bqx\b|\bopen3?\b/i;

function mayAct(language: Language, text: string): boolean {
  if (isParsed(language)) return REACHES_OUT[language === 'typescript' ? 'javascript' : language]?.test(text) ?? true;
  return MAY_ACT.test(text) || (language !== 'generic' && text.includes('`'));
}

function languageOf(path: string, text: string): Language | undefined {
  const name = baseName(path);
  const extension = name.includes('.') ? name.slice(name.lastIndexOf('.') + 1).toLowerCase() : undefined;
  const named = [interpreterOf(text), extension]
    .map((word) => (word === undefined ? undefined : (parsedLanguageNamed(word) ?? languageNamed(word))))
    .find(Boolean);
  if (named ?? text.startsWith('#!')) return named;
  if (/^(?:Rake|Gem|Vagrant|Pod|Fast|Brew)file$/.test(name)) return 'ruby';
  return SHELL_FILES.test(path) || (extension === undefined && runsLater(path) === 'git hooks') ? 'shell' : undefined;
}

/** With no option or path in it, a command is not told from prose. These are worth reading all the same. */
const LAUNCH = /`((?:npx|bunx|uvx|(?:p?npm|yarn|pipx?|uv|cargo|gem) (?:install|add|run|dlx)) [\w@ -]{1,200})`/g;
const SCRIPT_ELEMENT = /<script\b([^<>]{0,500})>([\s\S]*?)(?:<\/script|$)/gi;

/** The code in a file that is not a manifest. */
async function sourcesOf(file: string, text: string): Promise<Source[]> {
  const placed = ({ language, text: code, form, locate }: Code): Source => ({
    language,
    text: code,
    file,
    form,
    locate: (start, end) => ({ file, ...locate(start, end) }),
  });
  const language = languageOf(file, text);
  if (language) return mayAct(language, text) ? [sourceOf(text, language, file)] : [];
  if (/\.ipynb$/i.test(file))
    return (await import('../../scan/extract/notebook.ts')).findNotebookCode(text).map(placed);
  if (/\.(?:html?|vue|svelte|astro)$/i.test(file)) {
    const scripts = [...text.matchAll(SCRIPT_ELEMENT)].filter(
      ([, attributes = '']) => !/json|template/i.test(attributes),
    );
    return scripts.map(({ 0: element, 2: code = '', index }) => ({
      ...sourceOf(code, 'typescript', file),
      form: 'fence',
      locate: () => ({ file, start: index, end: index + element.length }),
    }));
  }
  if (runsLater(file) !== 'agent instructions') return [];
  const { findCodeInInstructions, findLoadTimeCode } = await import('../../scan/extract/prose.ts');
  const launches = Array.from(text.matchAll(LAUNCH), ([, line = '']) => sourceOf(line, 'shell', file));
  return [...[...findCodeInInstructions(text), ...findLoadTimeCode(text)].map(placed), ...launches];
}

/** The effect that a dependency or a setting in a manifest amounts to. */
export function effectOfEntry(entry: Entry, at: Location): Effect | undefined {
  if (entry.kind === 'command') return undefined;
  if (entry.kind === 'set') return { ...entry, at, from: [] };
  if (entry.kind === 'include')
    return { kind: 'install', manager: 'pip', target: entry.path.includes('://') ? entry.path : '.', at, from: [] };
  return { ...entry, kind: 'install', at, from: [] };
}

/**
 * What a file would do when it is run, built, installed from or obeyed. Documentation and data do nothing.
 * Relative paths in it are resolved from `directory`.
 */
export async function effectsOfFile(
  path: string,
  written: string,
  { directory, module }: { directory: string; module?: Surroundings['module'] },
): Promise<Effect[]> {
  const file = path.replaceAll('\\', '/');
  const text = plainText(written);
  const at = { file, start: 0, end: text.length };
  await loadParsers([file]);
  const entries = [...readManifest(file, text), ...(languageOf(file, text) === 'python' ? scriptHeader(text) : [])];
  const declared = entries.flatMap((entry) => (entry.kind === 'own' ? [] : (effectOfEntry(entry, at) ?? [])));
  const commands = entries.flatMap((entry): Source[] => {
    if (entry.kind !== 'command') return [];
    const language = entry.language ?? languageOfProgram(entry.text);
    const holes = (entry.secrets ?? []).map((target): Effect => ({ kind: 'env', target, at, from: [] }));
    return language === 'other' ? [] : [{ language, text: entry.text, file, form: 'setting', locate: () => at, holes }];
  });
  const sources = [...commands, ...(await sourcesOf(file, text))];
  if (sources.length === 0) return declared;
  const { effects } = await analyse(sources, { directory, surroundings: { module } });
  return [...declared, ...commands.flatMap(({ holes = [] }) => holes), ...effects];
}
