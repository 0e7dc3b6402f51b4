import { sparingOptimiser } from '../system/optimiser.ts';
import { type Analysed, drive } from './driver.ts';
import type { Surroundings } from './machine.ts';
import type { FrontEnd, Language, Source } from './vocabulary.ts';

export type { Analysed };

const frontEnds = new Map<Language, FrontEnd>();

async function load(languages: Iterable<Language>): Promise<void> {
  for (const language of languages) {
    if (language === 'shell' || frontEnds.has(language)) continue;
    const { loadFrontEnd } = await import('./code/index.ts');
    frontEnds.set(language, await loadFrontEnd(language));
  }
}

/**
 * Finds what the code of one package or command line does. Paths are resolved from `directory`.
 * A grammar is loaded only when code of its language is met, and the analysis then starts again.
 */
export async function analyse(
  sources: readonly Source[],
  { directory = '.', surroundings = {} }: { directory?: string; surroundings?: Surroundings } = {},
): Promise<Analysed> {
  await load(sources.map(({ language }) => language));
  const length = sources.reduce((sum, { text }) => sum + text.length, 0);
  for (;;) {
    const { missing, ...analysed } = sparingOptimiser(length, () => drive(sources, frontEnds, directory, surroundings));
    if (missing.size === 0) return analysed;
    await load(missing);
  }
}

/** A whole file, or a command line, as a source. */
export function sourceOf(text: string, language: Language = 'shell', file = ''): Source {
  return { language, text, file, locate: (start, end) => ({ file, start, end }) };
}
