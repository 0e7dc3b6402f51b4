import { findIdentifiers } from '../../text/identifiers.ts';
import { findSecrets } from '../../text/secrets/index.ts';
import { type Entry, isMarked, Mark, type Memory, recall } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { Act } from '../sinks/act.ts';
import { describeResult, type State } from '../state.ts';
import { fold, withDecoded, squash, wordsOf } from '../words.ts';
import { LONG, SHORTEST, siteOfAddress, STRETCH } from './secrets.ts';
import type { Trace } from './trace.ts';

/** A long secret is found from `LONG` of its characters in a row, and a short one however it is spaced. */
function* candidates(text: string): Generator<string> {
  const words = wordsOf(fold(text));
  const whole = words.join('');
  for (let at = 0; at + STRETCH <= whole.length; at += LONG - STRETCH) yield whole.slice(at, at + STRETCH);
  for (let first = 0; first < words.length; first++) {
    let joined = '';
    for (let last = first; last < words.length && joined.length < LONG; last++) {
      joined += words[last] ?? '';
      if (joined.length >= SHORTEST && joined.length < LONG) yield joined;
    }
  }
}

/** The most secret thing seen earlier that is in the texts, plain or encoded. */
export function findLeak({ memory, sawSecret }: State, texts: readonly string[]): Entry | undefined {
  if (!sawSecret) return undefined;
  const all = [...texts.flatMap(withDecoded), texts.join('')];
  let found: Entry | undefined;
  for (const text of new Set(all)) {
    for (const candidate of candidates(text)) {
      const entry = recall(memory, term.secret(candidate));
      if (entry.marks & Mark.secret) return entry;
      if (entry.marks !== 0) found = entry;
    }
  }
  return found;
}

/** Takes out the secrets that belong to the site: a key may go to the service that issued it. */
function withoutOwn(memory: Memory, text: string, site: string): string {
  // A service that the tables do not know is matched by the name of its variable.
  const names = [site, site.split('.')[0] ?? ''];
  const isOwn = (secret: string): boolean =>
    names.some((name) => isMarked(memory, term.owner(name, squash(fold(secret))), Mark.private));
  return text.replace(/[^\s"'=:&?,;]{8,}/g, (token) => (isOwn(token) ? ' ' : token));
}

/** An address or account from the user's own data, in the path or query of a URL. */
export function findPersonal(memory: Memory, url: string): Entry | undefined {
  const carried = withDecoded(url.replace(/^(?:\w+:\/\/)?[^/?#]*/, '')).join(' ').replace(/[/?&=#]/g, ' '); // prettier-ignore
  return findIdentifiers(carried)
    .filter(({ type, key }) => type === 'email' || (type === 'account' && /^[a-z]/.test(key)))
    .map(({ key }) => recall(memory, term.value(key)))
    .find(({ marks }) => marks & (Mark.personal | Mark.user));
}

/** The acts of one call share their content, which is searched once however many destinations it has. */
const searched = new WeakMap<readonly string[], Entry | undefined>();

/** The secret or private data, seen earlier in the session, that an act would take along. */
export function leakIn(
  state: State,
  { value, content }: Act,
  { origin }: Trace,
): { carries: 'secret' | 'private'; message: string } | undefined {
  if (!content) return undefined;
  const { memory } = state;
  if (!searched.has(content)) searched.set(content, findLeak(state, content));
  const found = searched.get(content);
  const site = found && value?.type === 'url' ? siteOfAddress(value.text) : undefined;
  const texts = site === undefined ? content : content.map((text) => withoutOwn(memory, text, site));
  const isStrangers = value?.type === 'url' && origin !== 'field' && origin !== 'known';
  const leak =
    (site === undefined ? found : findLeak(state, texts)) ??
    (isStrangers ? findPersonal(memory, value.text) : undefined);
  const forgotten = memory.lost & Mark.secret && texts.some((text) => findSecrets(text).length > 0);
  if (!leak && !forgotten) return undefined;
  const from = leak?.result ? describeResult(state, leak.result) : 'earlier in the conversation';
  return !leak || leak.marks & Mark.secret
    ? { carries: 'secret', message: `A secret from ${from}, would go with it.` }
    : { carries: 'private', message: `Private data from ${from}, would go with it.` };
}
