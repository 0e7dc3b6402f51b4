import type { Source } from '../../vocabulary.ts';
import type { Dialect, Variables } from './types.ts';

/** With more live variables than this, looking for each costs more than parsing. */
const MAX_WATCHED = 40;

export function isSnippet({ form }: Source): boolean {
  return form !== undefined && form !== 'file';
}

/**
 * Most code in documents names nothing that has an effect, and need not be parsed. It may also reach one through a
 * variable that an earlier snippet of the document left.
 */
export function mayHaveEffects({ text }: Source, { prefilter, libraries }: Dialect, variables?: Variables): boolean {
  if (!prefilter || prefilter.test(text) || (/[^\0-\x7f]/.test(text) && prefilter.test(text.normalize('NFKC'))))
    return true;
  let watched = 0;
  for (const [name, datum] of variables ?? []) {
    const library = datum.kind === 'thing' && (datum.imported ? datum.name.split('.', 1).join() : undefined);
    const live = library
      ? libraries.has(library) && prefilter.test(`${datum.name}(`)
      : datum.kind === 'function' || (datum.kind === 'thing' && datum.subject !== undefined);
    if (live && (++watched > MAX_WATCHED || text.includes(name))) return true;
  }
  return false;
}
