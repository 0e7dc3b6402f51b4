import { baseName } from '../../effects/paths.ts';
import type { Effect, Language } from '../../effects/vocabulary.ts';
import { languageNamed } from '../load/languages.ts';
import type { SkillFile } from '../skill.ts';

export interface Run {
  file: SkillFile;
  by: Effect;
  /** The language that it is taken for, or none where it is started as a program. */
  language?: Language;
}

/** The skill's own files that its code starts or hands to an interpreter. Where they lie is often unknown, so names decide. */
export function findRuns(files: readonly SkillFile[], effects: readonly Effect[]): Run[] {
  const waiting = new Map<string, SkillFile[]>();
  for (const file of files) {
    const name = baseName(file.path.replaceAll('!', '/'));
    const namesakes = waiting.get(name);
    if (namesakes) namesakes.push(file);
    else waiting.set(name, [file]);
  }
  return effects.flatMap((by) =>
    pathsRunBy(by).flatMap(([path, language]) => {
      const named = waiting.get(baseName(path)) ?? [];
      waiting.delete(baseName(path));
      return named.map((file) => ({ file, by, language }));
    }),
  );
}

function pathsRunBy(effect: Effect): [path: string, language?: Language][] {
  if (effect.kind === 'evaluate') {
    const language = effect.language === 'other' ? undefined : effect.language;
    const paths = effect.file ? [effect] : effect.from.filter(({ kind }) => kind === 'read');
    return paths.map(({ target }) => [target, language]);
  }
  if (effect.kind !== 'run') return [];
  const program = baseName(effect.target);
  const language = program === 'source' || program === '.' ? 'shell' : languageNamed(program);
  if (!language) return effect.target.includes('/') ? [[effect.target]] : [];
  const first = effect.args.findIndex((argument) => !argument.startsWith('-') && argument !== 'run');
  const takesCode = effect.args
    .slice(0, first)
    .some((option) => /^-[a-z]*[cemp]$/.test(option) && language !== 'shell');
  return first < 0 || takesCode ? [] : [[effect.args[first] ?? '', language]];
}
