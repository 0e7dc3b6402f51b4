import { analyse, sourceOf } from '../src/effects/analyse.ts';
import { tracer } from '../src/effects/flows.ts';
import { hostOf } from '../src/effects/hosts.ts';
import { shown } from '../src/effects/values.ts';
import type { Effect, Language } from '../src/effects/vocabulary.ts';

/** One file's code, or several files by path. */
export type Code = string | Record<string, string>;

function label({ kind, target }: Effect): string {
  return kind === 'evaluate' ? kind : `${kind} ${shown(kind === 'connect' ? hostOf(target) : target)}`;
}

/** What code does, as lines such as `read ~/.netrc`, `env KEY > connect example.com` and `gap limit`. */
export async function factsOf(language: Language, code: Code): Promise<string[]> {
  const files = typeof code === 'string' ? { main: code } : code;
  const { effects, gaps } = await analyse(Object.entries(files).map(([file, text]) => sourceOf(text, language, file)));
  const trace = tracer(() => true);
  const flows = effects.flatMap((to) => trace(to).map(({ from }) => `${label(from)} > ${label(to)}`));
  return [...new Set([...effects.map(label), ...flows, ...gaps.map(({ reason }) => `gap ${reason}`)])];
}
