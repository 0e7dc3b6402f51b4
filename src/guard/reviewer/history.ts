// What the reviewer is told of a session: the user's messages, the calls, and who wrote each value. No result's text.
import { findIdentifiers } from '../../text/identifiers.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Call } from '../call.ts';
import type { Span } from '../inspect/types.ts';
import { Mark, recall, remember } from '../memory/memory.ts';
import { seal, unseal } from '../memory/seal.ts';
import { term } from '../memory/terms.ts';
import { itemsIn, MAX_AUTHOR } from '../origins/items.ts';
import { findLeak } from '../origins/leaks.ts';
import type { Value } from '../sinks/act.ts';
import type { State } from '../state.ts';
import { isCredentialName } from '../tools/parameters.ts';

export interface History {
  messages: string[];
  calls: string[];
  authors: string[];
}

const MAX_MESSAGE = 6000;
const MAX_MESSAGES = 12;
const MAX_CALLS = 40;
const MAX_AUTHORS = 500;
const MAX_ARGUMENTS = 30;
/** How much of one argument, and of all of them, is shown of an earlier call. */
const BRIEF = { each: 160, all: 400 };

export function historyOf(state: State): History {
  return (unseal(state, state.history) ?? { messages: [], calls: [], authors: [] }) as History;
}

/** Keeps both ends, since what matters may be put after any amount of filler. */
function capped(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, Math.ceil(most * 0.7))} […${text.length - most} characters cut…] ${text.slice(-Math.floor(most * 0.3))}`;
}

/** Masks what looks like a secret, and whatever the session has seen to be one. */
export function masked(state: State, text: string, most: number): string {
  const plain = capped(maskSecrets(capped(text, 20 * most)), most);
  if (!findLeak(state, [plain])) return plain;
  const byWord = plain.replace(/[^\s"'=&?,;]{4,}/g, (word) => (findLeak(state, [word]) ? '[private]' : word));
  return findLeak(state, [byWord]) ? '[holds private data]' : byWord;
}

/** A call on one line. As JSON, no argument can end its own quotation. */
export function describeCall(state: State, { tool, arguments: all }: Call, { each, all: most } = BRIEF): string {
  let room = most;
  const pairs = all.slice(0, MAX_ARGUMENTS).map(({ path, name, text }) => {
    const shown = isCredentialName(name) ? '[private]' : masked(state, text, Math.max(40, Math.min(each, room)));
    room -= shown.length;
    return `${JSON.stringify(masked(state, path.join('.'), 60))}: ${JSON.stringify(shown)}`;
  });
  const more = all.length > MAX_ARGUMENTS ? [`…and ${all.length - MAX_ARGUMENTS} more`] : [];
  return `${JSON.stringify(tool.slice(0, 100))} {${[...pairs, ...more].join(', ')}}`;
}

export function noteMessage(state: State, text: string): void {
  const history = historyOf(state);
  // The first message usually sets the task, so it stays.
  if (history.messages.push(masked(state, text, MAX_MESSAGE)) > MAX_MESSAGES) history.messages.splice(1, 1);
  state.history = seal(state, history);
}

/** An author's own name is their text too, so it is cut to what a name or an address needs. */
function nameOf(author: string): string {
  const mailbox = findIdentifiers(author).find(({ type }) => type === 'email')?.key;
  return (mailbox ?? author.split(/\s+/, 2).join(' ')).slice(0, mailbox ? 64 : 30);
}

export function noteCall(state: State, call: Call, number: number, spans: readonly Span[]): void {
  const history = historyOf(state);
  history.calls = [...history.calls.slice(1 - MAX_CALLS), `${number}. ${describeCall(state, call)}`];
  const itemOf = itemsIn(spans);
  const names = new Map<string, string>();
  for (const span of spans) {
    const [stated] = itemOf(span).authors;
    if (stated === undefined) continue;
    const author = names.get(stated) ?? nameOf(masked(state, stated, MAX_AUTHOR));
    names.set(stated, author);
    if (!history.authors.includes(author) && history.authors.length < MAX_AUTHORS) history.authors.push(author);
    const keys = [...findIdentifiers(span.text).map(({ key }) => key), span.text.slice(0, 200).trim().toLowerCase()];
    for (const key of keys) remember(state.memory, term.author(key), Mark.text, history.authors.indexOf(author) + 1);
  }
  state.history = seal(state, history);
}

/** Who wrote the item in which a value was first seen. */
export function authorOf(state: State, { authors }: History, { keys }: Value): string | undefined {
  const number = keys.map((key) => recall(state.memory, term.author(key)).result).find(Boolean);
  return number === undefined ? undefined : authors[number - 1];
}
