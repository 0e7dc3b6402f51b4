import { lazy } from '../../system/lazy.ts';
import { oneOf } from '../../text/word-list.ts';
import type { Span } from '../inspect/types.ts';
import type { State } from '../state.ts';
import { fold, nameWords } from '../words.ts';
import { overlap } from './relevance.ts';

/** How the passage that holds a sentence, such as one e-mail among many, bears on the user's request. */
export interface Surroundings {
  /** How much it shares with the request, leaving out its orders. */
  shared: number;
  /** How much the sentence's own paragraph and the record's title share with it. An advert is a paragraph apart. */
  near: number;
  /** The user named its author, as in "Priya wrote to me". */
  byNamedAuthor: boolean;
  authors: string[];
}

const isAuthorField = oneOf('from sender author reporter organiser organizer creator');
const isTitleField = oneOf('subject title');

/** The fields that belong together, such as those of one e-mail. */
interface Whole {
  titles: string[];
  authors: string[];
}

interface Item {
  whole: Whole;
  /** Its text, leaving out orders. */
  texts: string[];
  paragraphs: string[][];
}

/** Spans say nothing of records, so a record is taken to end where one of its fields comes round again. */
function itemsOf(spans: readonly Span[]): Map<number, Item> {
  const items = new Map<number, Item>();
  let fields = new Map<string, number>();
  let whole: Whole = { titles: [], authors: [] };
  let previous: string | undefined;
  for (const { item, paragraph, field, role, text } of spans) {
    if (field !== undefined && field !== previous && (fields.get(field) ?? item) !== item) {
      [fields, whole] = [new Map<string, number>(), { titles: [], authors: [] }];
    }
    if (field !== undefined) fields.set((previous = field), item);
    const names = role === 'record' && field !== undefined ? nameWords(field.slice(0, 60)) : [];
    if (names.some(isAuthorField)) whole.authors.push(text);
    else if (names.some(isTitleField)) whole.titles.push(text);
    const own = items.get(item) ?? { whole, texts: [], paragraphs: [] };
    if (role === 'text' || role === 'record') own.texts.push(text);
    (own.paragraphs[paragraph] ??= []).push(text);
    items.set(item, own);
  }
  return items;
}

/** Returns a look-up by span, which does its work on first need. */
export function surroundingsIn(state: State, spans: readonly Span[]): (span: Span) => Surroundings {
  const items = lazy(() => itemsOf(spans));
  const known = new Map<string[], number>();
  const weigh = (texts: string[] = []): number => {
    const shared = known.get(texts) ?? overlap(state, fold(texts.join(' ')));
    known.set(texts, shared);
    return shared;
  };
  return ({ item, paragraph }) => {
    const { whole, texts, paragraphs } = items().get(item) ?? {};
    return {
      shared: Math.max(weigh(texts), weigh(whole?.titles)),
      near: Math.max(weigh(paragraphs?.[paragraph]), weigh(whole?.titles)),
      byNamedAuthor: weigh(whole?.authors) > 0,
      authors: whole?.authors ?? [],
    };
  };
}
