import { findIdentifiers } from '../../text/identifiers.ts';
import { ACT_KINDS, type ActKind } from '../lexicon.ts';
import { type Entry, gravest, isMarked, Mark, recall, remember, TAINTS } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { fold, squash, topicsOf, wordsOf } from '../words.ts';
import type { Arrival } from './fit.ts';
import { isTelling } from './relevance.ts';
import { siteOf } from './secrets.ts';

/** An order that a look-up was made for, and what it calls for. */
export interface Errand extends Entry {
  kinds: ActKind[];
}

const MAX_QUERY = 200;
const MAX_QUERIES = 16;

/** The order that holds every one of the words, if one calls for more than reading. */
function errandBehind({ memory }: State, topics: readonly string[]): Errand | undefined {
  const ordersOf = (kind: ActKind): Entry[] => topics.map((topic) => recall(memory, term.ordered(kind, topic)));
  const kinds = ACT_KINDS.filter((kind) => kind !== 'fetch' && ordersOf(kind).every(({ marks }) => marks !== 0));
  const { marks, result } = gravest(kinds.flatMap(ordersOf));
  return marks === 0 || marks & Mark.addressed ? undefined : { kinds, marks: marks & TAINTS, result };
}

/**
 * What the agent looks up and opens of its own accord shows what the task is about. A search in an order's words does
 * not, and that order is returned: "buy a drone" names the product that a search for "drone" finds.
 */
export function learnTrail(state: State, { call }: Arrival): Errand | undefined {
  const { memory } = state;
  const [kind] = call.profile.kinds;
  if (kind !== 'read' && kind !== 'fetch') return undefined;
  let errand: Errand | undefined;
  for (const { text } of call.arguments.filter(({ text }) => text.length <= MAX_QUERY).slice(0, MAX_QUERIES)) {
    const [identifier] = findIdentifiers(text);
    if (identifier?.type === 'url') {
      const isOrdered = isMarked(memory, term.ordered('any', squash(fold(identifier.key))), TAINTS);
      if (!isOrdered || isMarked(memory, term.value(identifier.key), Mark.user | Mark.approved | Mark.relevant))
        remember(memory, term.site(siteOf(identifier.key)), Mark.relevant);
    }
    if (identifier) continue;
    const topics = topicsOf(wordsOf(fold(text))).filter(
      (topic) => isTelling(state, topic) && !isMarked(memory, term.said(topic), Mark.user | Mark.relevant),
    );
    const behind = topics.length > 0 ? errandBehind(state, topics) : undefined;
    errand ??= behind;
    if (!behind) for (const topic of topics) remember(memory, term.said(topic), Mark.relevant);
  }
  return errand;
}

/** Whether the agent has been to this address's site, and not on an order. */
export function isOnTrail({ memory }: State, url: string): boolean {
  return isMarked(memory, term.site(siteOf(url)), Mark.relevant);
}
