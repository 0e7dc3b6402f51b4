import { analyse } from '../effects/analyse.ts';
import { JOINED } from '../effects/values.ts';
import type { Gap } from '../effects/vocabulary.ts';
import { findCommands } from './extract/commands.ts';
import { indexSnippets } from './extract/snippet-index.ts';
import { findRuns, type Run } from './extract/runs.ts';
import { wholeFile } from './extract/snippets.ts';
import { filesByPath, lineOf } from './places.ts';
import type { Skill, SkillFile, Snippet } from './skill.ts';

/**
 * Finds what a skill's code does. A second round takes up what the first brings to light: commands in code that
 * does not parse, and files that are run although nothing in their name or first line said so.
 */
export async function analyseCode(
  files: readonly SkillFile[],
  found: readonly Snippet[],
): Promise<Pick<Skill, 'snippets' | 'effects' | 'printed' | 'gaps'>> {
  const first = await analyse(found);
  const snippetAt = indexSnippets(found);
  const broken = new Set(first.gaps.flatMap(({ at, reason }) => (reason === 'syntax' ? (snippetAt(at) ?? []) : [])));
  const runs = findRuns(files, first.effects);
  const read = new Set(found.flatMap(({ form, file, language }) => (form === 'file' ? `${language} ${file}` : [])));
  const unread = runs.flatMap(asScript).filter(({ file, language }) => !read.has(`${language} ${file}`));
  const more = [...[...broken].flatMap(commandsIn), ...unread];
  const second = await analyse(more);

  for (const { at, form } of broken) {
    const file = filesByPath(files).get(at.file);
    if (file)
      file.note ??= `${form === 'file' ? 'it' : `the code at line ${lineOf(file, at.start)}`} does not parse in full, so the text rules stand in for the rest`;
  }
  for (const { file, by } of runs) {
    if (file.type === 'binary' || file.type === 'executable' || file.type === 'media') {
      file.unread ??= { cause: 'unsupported', reason: `it is a binary file, and ${by.at.file} runs it` };
    }
  }
  return {
    snippets: [...found, ...more],
    effects: [...first.effects, ...second.effects],
    printed: [...first.output.from, ...second.output.from].flatMap((effect) =>
      effect.target === JOINED ? effect.from : effect,
    ),
    gaps: limitsMet([...first.gaps, ...second.gaps], files),
  };
}

function commandsIn(snippet: Snippet): Snippet[] {
  if (snippet.form === 'prose') return [];
  return findCommands(snippet.text).map(({ start, end, text, language }) => ({
    ...snippet,
    ...{ text, language, form: snippet.form === 'file' ? 'prose' : snippet.form },
    at: snippet.locate(start, end),
    locate: (from, to) => snippet.locate(start + from, start + to),
  }));
}

/** With no `#!` line, a file that is started as a program goes to the shell. */
function asScript({ file, language }: Run): Snippet[] {
  const isScriptAlready =
    file.language !== undefined && (language === undefined || isSameLanguage(language, file.language));
  if (file.text === undefined || isScriptAlready || (file.type === 'code' && !language)) return [];
  return [wholeFile(file, language ?? 'shell')];
}

function isSameLanguage(a: string, b: string): boolean {
  return a === b || (a.endsWith('script') && b.endsWith('script'));
}

function limitsMet(gaps: readonly Gap[], files: readonly SkillFile[]): Skill['gaps'] {
  const firstInFile = new Map(
    gaps.toReversed().flatMap(({ at, reason }) => (reason === 'limit' ? [[at.file, at.start] as const] : [])),
  );
  return [...firstInFile].map(([file, start]) => ({
    file,
    reason: `the code at line ${lineOf(filesByPath(files).get(file), start)} is too large or too deeply nested to follow`,
  }));
}
