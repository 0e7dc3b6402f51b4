import { oneOf } from '../../effects/values.ts';
import type { Span } from '../inspect/types.ts';
import type { State } from '../state.ts';
import { fold, nameWords } from '../words.ts';
import { overlap } from './relevance.ts';

/** How the passage that holds a sentence, such as one e-mail among many, bears on the user's request. */
export interface Surroundings {
  /** How much it shares with the request, leaving out its orders. */
  shared: number;
  /** The user named its author, as in "Priya wrote to me". */
  byNamedAuthor: boolean;
  authors: string[];
}

const isAuthorField = oneOf('from sender author reporter organiser organizer creator');
const isTitleField = oneOf('subject title');

interface Parts {
  texts: string[];
  authors: string[];
}

/** Spans say nothing of records, so a record is taken to end where one of its fields comes round again. */
function partsByItem(spans: readonly Span[]): Map<number, Parts[]> {
  const byItem = new Map<number, Parts[]>();
  let fields = new Map<string, number>();
  let record: Parts = { texts: [], authors: [] };
  let previous: string | undefined;
  for (const { item, field, role, text } of spans) {
    if (field !== undefined && field !== previous && (fields.get(field) ?? item) !== item) {
      [fields, record] = [new Map<string, number>(), { texts: [], authors: [] }];
    }
    if (field !== undefined) fields.set((previous = field), item);
    const names = role === 'record' && field !== undefined ? nameWords(field.slice(0, 60)) : [];
    if (names.some(isAuthorField)) record.authors.push(text);
    else if (names.some(isTitleField)) record.texts.push(text);
    const parts = byItem.get(item) ?? [{ texts: [], authors: [] }, record];
    if (role === 'text' || role === 'record') parts[0]?.texts.push(text);
    byItem.set(item, parts);
  }
  return byItem;
}

/** Returns a look-up by item, which does its work on first need. */
export function surroundingsIn(state: State, spans: readonly Span[]): (item: number) => Surroundings {
  let byItem: Map<number, Parts[]> | undefined;
  const known = new Map<Parts, Surroundings>();
  const weigh = (parts: Parts): Surroundings => {
    const weighed = known.get(parts) ?? {
      shared: overlap(state, fold(parts.texts.join(' '))),
      byNamedAuthor: overlap(state, fold(parts.authors.join(' ').replace(/@\S*/g, ''))) > 0,
      authors: parts.authors,
    };
    known.set(parts, weighed);
    return weighed;
  };
  return (item) => {
    const all = ((byItem ??= partsByItem(spans)).get(item) ?? []).map(weigh);
    return {
      shared: Math.max(0, ...all.map(({ shared }) => shared)),
      byNamedAuthor: all.some(({ byNamedAuthor }) => byNamedAuthor),
      authors: all.at(-1)?.authors ?? [],
    };
  };
}
