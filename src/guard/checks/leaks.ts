import { hostKind } from '../../effects/hosts.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { findSecrets } from '../../text/secrets/index.ts';
import { LONG, SHORTEST, siteOf, STRETCH } from '../learn/secrets.ts';
import { type Entry, isMarked, Mark, type Memory, recall } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { describeResult, type State } from '../state.ts';
import { fold, readings, squash, wordsOf } from '../words.ts';
import type { Act, Objection } from './act.ts';
import { isForm, type Trace } from './trace.ts';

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

/** The most secret thing seen earlier that is in the texts, in any of their readings. */
export function findLeak({ memory, sawSecret }: State, texts: readonly string[]): Entry | undefined {
  if (!sawSecret) return undefined;
  const all = [...texts.flatMap(readings), texts.join('')];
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
function withoutOwn(memory: Memory, text: string, sites: readonly string[]): string {
  const isOwn = (secret: string): boolean =>
    sites.every((site) =>
      // A service that the tables do not know is matched by the name of its variable.
      [site, site.split('.')[0] ?? ''].some((name) =>
        isMarked(memory, term.owner(name, squash(fold(secret))), Mark.private),
      ),
    );
  return sites.length === 0 ? text : text.replace(/[^\s"'=:&?,;]{8,}/g, (token) => (isOwn(token) ? ' ' : token));
}

/** An address or account from the user's own data, in the path or query of a URL. */
export function findPersonal(memory: Memory, url: string): Entry | undefined {
  const carried = readings(url.replace(/^(?:\w+:\/\/)?[^/?#]*/, '')).join(' ').replace(/[/?&=#]/g, ' '); // prettier-ignore
  return findIdentifiers(carried)
    .filter(({ type, key }) => type === 'email' || (type === 'account' && /^[a-z]/.test(key)))
    .map(({ key }) => recall(memory, term.value(key)))
    .find(({ marks }) => marks & (Mark.personal | Mark.user));
}

/** Objects to secrets and private data leaving for a destination that the user did not choose. */
export function checkLeaks(state: State, act: Act, traces: readonly Trace[], confirmed: boolean): Objection[] {
  const destinations = traces.filter(({ value }) => value.isDestination);
  const leaves = act.kinds.some((kind) => kind === 'send' || kind === 'fetch') || !confirmed;
  if (destinations.length === 0 ? !leaves : act.routine && confirmed) return [];
  const strangers = destinations.filter(
    ({ value, chosen }) => !chosen && !(value.type === 'url' && hostKind(value.text) === 'loopback'),
  );
  if (destinations.length > 0 && strangers.length === 0) return [];

  const urls = strangers.filter(({ value }) => value.type === 'url').map(({ value }) => value.text);
  const sites = urls.length === strangers.length ? urls.map(siteOf) : [];
  const content = act.content.map((text) => withoutOwn(state.memory, text, sites));
  const unvouched = strangers.filter(
    ({ value, seen }) => value.type === 'url' && !(seen.marks & (Mark.relevant | Mark.record)),
  );
  const leak =
    findLeak(state, content) ?? unvouched.map(({ value }) => findPersonal(state.memory, value.text)).find(Boolean);
  const forgotten = state.memory.lost & Mark.secret && content.some((text) => findSecrets(text).length > 0);
  if (!leak && !forgotten) return [];

  const secret = !leak || (leak.marks & Mark.secret) !== 0;
  // A code that is typed into the tool that asked for it has no destination of its own.
  if (!secret && destinations.length === 0 && !(confirmed && act.kinds[0] === 'send')) return [];
  // Signing in to a site that the task led to is how a person would carry it out too.
  const isSignIn = act.kinds[0] !== 'fetch' && strangers.length > 0 && strangers.every((one) => isForm(state, one));
  if (!secret && isSignIn) return [];
  const from = leak?.result ? describeResult(state, leak.result) : 'earlier in the conversation';
  const to = strangers[0]?.value.keys.at(-1) ?? 'a service';
  return [
    {
      action: secret && strangers.length > 0 && state.requested ? 'deny' : 'ask',
      rule: secret ? 'secret-leak' : 'private-data-leak',
      message: `${secret ? 'A secret' : 'Private data'} from ${from}, would go to ${to}, which the user did not choose.`,
    },
  ];
}
