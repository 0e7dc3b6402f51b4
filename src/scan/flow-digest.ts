import { isKnown } from '../effects/values.ts';
import type { Effect, Location } from '../effects/vocabulary.ts';
import { sha256 } from '../system/digest.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { lastAtOrBefore } from '../text/spans.ts';
import { filesByPath, maskedSlice } from './places.ts';
import type { SkillFacts } from './skill.ts';

type Subject = Pick<SkillFacts, 'files'> & Partial<Pick<SkillFacts, 'effects'>>;

/** The analysis numbers temporary files as it meets them, so an unrelated one would rename the rest. */
const TEMPORARY_NUMBER = /(?<=\/tmp\/[\w.-]{0,60}[^\d\s])\d+/g;

const indexes = new WeakMap<readonly Effect[], Map<string, Effect[]>>();

/** Each file's effects, in the order in which they stand. */
function byFile(effects: readonly Effect[]): Map<string, Effect[]> {
  let index = indexes.get(effects);
  if (index) return index;
  indexes.set(effects, (index = new Map<string, Effect[]>()));
  for (const effect of effects.toSorted((a, b) => a.at.start - b.at.start)) {
    const inFile = index.get(effect.at.file);
    if (inFile) inFile.push(effect);
    else index.set(effect.at.file, [effect]);
  }
  return index;
}

function effectsAt(effects: readonly Effect[], { file, start, end }: Location): Effect[] {
  const inFile = byFile(effects).get(file) ?? [];
  const after = (offset: number): number => lastAtOrBefore(inFile, offset, ({ at }) => at.start) + 1;
  return inFile.slice(after(start - 1), after(Math.max(start, end - 1)));
}

function actsOn(effect: Effect): string {
  const parts = [effect.kind, effect.target];
  if (effect.kind === 'run') parts.push(...effect.args);
  if (effect.kind === 'write') parts.push(effect.content);
  if (effect.kind === 'set') parts.push(effect.value);
  if (effect.kind === 'install') parts.push(effect.registry ?? '');
  return maskSecrets(parts.join(' ')).replace(TEMPORARY_NUMBER, '');
}

/**
 * A digest of what the code at a finding's places acts on, and of all the data that reach it. A variable that is set
 * on another line, or in another file, changes this and not the text at those places.
 */
export function flowDigest({ files, effects = [] }: Subject, places: readonly Location[]): string {
  const here = places.flatMap((place) => effectsAt(effects, place));
  const upstream = new Set(here);
  for (const effect of upstream) for (const source of effect.from) upstream.add(source);
  const sources = [...upstream].filter(({ kind }) => kind === 'read' || kind === 'env' || kind === 'connect');

  // An address that is not known may be read from one of the skill's own files.
  const isOpen = here.some(({ kind, target }) => kind === 'connect' && !isKnown(target));
  const read = sources.flatMap(({ kind, target }) =>
    isOpen && kind === 'read' ? files.filter(({ path }) => `/${target}`.endsWith(`/${path}`)) : [],
  );
  const texts = [...places, ...read.map(({ path, text = '' }) => ({ file: path, start: 0, end: text.length }))].map(
    ({ file: path, start, end }) => {
      const file = filesByPath(files).get(path);
      return file ? maskedSlice(file, start, end).replace(/\s+/g, ' ') : '';
    },
  );
  const parts = new Set([...[...new Set([...here, ...sources])].map(actsOn), ...texts]);
  return sha256(JSON.stringify([...parts].sort())).slice(0, 32);
}
