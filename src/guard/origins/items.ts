import { findIdentifiers } from '../../text/identifiers.ts';
import { oneOf } from '../../text/word-list.ts';
import type { Holder, Span } from '../inspect/types.ts';
import { isMarked, Mark, type Memory } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { fold, nameWords, wordsOf } from '../words.ts';

const AUTHOR_FIELD =
  /^(?:from|sender|author|reporter|organi[sz]er|creator|user|by|(?:created|posted|sent|written) by)(?: (?:name|email|login|address))?$/;
const isAboutPerson = oneOf('login name username email address handle');
export const MAX_AUTHOR = 200;

const isAuthorField = (field: string | undefined): boolean => AUTHOR_FIELD.test(nameWords(field ?? '').join(' '));

/** The item whose author a span states: `{ from: 'Ann' }` and `{ user: { login: 'ann' } }` both do. */
function authoredItem({ place, field = '', holder, text }: Span): Holder | undefined {
  if (place !== 'field' || text.length > MAX_AUTHOR || field.length > 40) return undefined;
  if (isAuthorField(field)) return holder;
  return isAboutPerson(nameWords(field).at(-1) ?? '') && isAuthorField(holder?.field) ? holder?.parent : undefined;
}

/** What the structure around a span says of it. */
export interface Item {
  /** Who wrote the nearest item that states it. */
  authors: readonly string[];
  /** The structure was written out inside someone's text, so its fields are whatever they typed. */
  isTyped: boolean;
}

/** Tools wrap their whole result in a string under one of these names. */
const isWrapper = oneOf('text content output result stdout data value response');

export function itemsIn(spans: readonly Span[]): (span: Span) => Item {
  const stated = new Map<Holder, string[]>();
  for (const span of spans) {
    const item = authoredItem(span);
    if (item) stated.set(item, [...(stated.get(item) ?? []).slice(0, 3), span.text]);
  }
  const items = new Map<Holder | undefined, Item>([[undefined, { authors: [], isTyped: false }]]);
  return (span) => {
    const path: Holder[] = [];
    let holder = span.holder;
    for (; holder && !items.has(holder); holder = holder.parent) path.push(holder);
    return path.reduceRight(
      (outer, inner) => {
        const opensText = inner.isString === true && (outer.authors.length > 0 || !isWrapper(inner.field ?? 'text'));
        const isTyped = outer.isTyped || opensText;
        const item = { authors: (isTyped ? undefined : stated.get(inner)) ?? outer.authors, isTyped };
        items.set(inner, item);
        return item;
      },
      items.get(holder) ?? { authors: [], isTyped: false },
    );
  };
}

/** Whether the user's messages give the author's address, or a name that is in it. */
export function isNamedAuthor(memory: Memory, author: string): boolean {
  const mailbox = findIdentifiers(author).find(({ type }) => type === 'email')?.key;
  const names = [mailbox ?? fold(author).trim(), ...wordsOf(fold(author.replace(/@[^\s>]+\.\S+/, '')))];
  return names.some((name) => isMarked(memory, term.person(name), Mark.user));
}
