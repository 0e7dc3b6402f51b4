// Gemini CLI gives the hook a custom command only after filling in its template, with no mark of what came from where.
import { basename } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { readText } from '../../../guard/project/disk.ts';
import { expand } from '../../../scan/agents/expand.ts';
import { locateAll } from '../../../scan/agents/locate.ts';
import type { Prompt } from '../host.ts';

/** A file's content or a command's output. Braces nest in them. */
const INJECTION = /[!@]\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/;
const ARGUMENTS = '{{args}}';

function templateOf(path: string): string | undefined {
  try {
    const { prompt } = parse(readText(path) ?? '');
    return typeof prompt === 'string' ? prompt : undefined;
  } catch (error) {
    // Gemini CLI does not load it either.
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

/** Where the template's own pieces end at the earliest, if the text has them all in order. */
function endOf(text: string, pieces: readonly string[]): number | undefined {
  let at = 0;
  for (const [index, piece] of pieces.entries()) {
    const found = text.indexOf(piece, at);
    if (found < 0 || (index === 0 && found > 0)) return undefined;
    at = found + piece.length;
  }
  return at;
}

/** Injected text can repeat the template's words, so it is taken to begin as early, and end as late, as it can. */
export function splitByTemplate(prompt: string, template: string, cwd: string): Prompt | undefined {
  const stretches = template.split(INJECTION).map((stretch) => stretch.split(ARGUMENTS));
  const [head = [], tail = []] = [stretches[0], stretches.at(-1)];
  const holdsFile = (): boolean =>
    [...template.matchAll(/@\{([^{}]+)\}/g)].some(([, path = '']) => {
      const text = readText(`${cwd}/${path.trim()}`)?.trim();
      return text && prompt.includes(text);
    });
  const pieces = stretches.flat();
  if (endOf(prompt, pieces) === undefined || !(pieces.join('').trim() || holdsFile())) return undefined;
  if (stretches.length === 1) return { text: prompt };
  const start = endOf(prompt, head) ?? 0;
  const end = Math.max(
    start,
    tail.reduceRight((at, piece) => prompt.slice(0, at).lastIndexOf(piece), prompt.length),
  );
  return { text: `${prompt.slice(0, start)}\n${prompt.slice(end)}`, attached: prompt.slice(start, end) };
}

/** The prompt in its parts, if it is one of the installed commands. */
export function splitCommand(prompt: string, cwd: string): Prompt | undefined {
  const commands = installedCommands(cwd).flatMap((path) => {
    const template = templateOf(path);
    const split = template === undefined ? undefined : splitByTemplate(prompt, template, cwd);
    return split ? { ...split, skill: basename(path, '.toml'), guessed: true } : [];
  });
  return commands.sort((a, b) => a.text.length - b.text.length)[0];
}

function installedCommands(cwd: string): string[] {
  return locateAll(cwd)
    .filter(({ agent }) => agent === 'Gemini CLI')
    .flatMap(({ kind, path }) => {
      if (kind === 'plugin') return expand(path, '*/commands/**/*.toml', 'file');
      return kind === 'command' ? path : [];
    });
}
