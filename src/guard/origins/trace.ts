import { isSharedHost, isWithinDomain } from '../../effects/hosts.ts';
import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import { siteOf } from '../../text/sites.ts';
import { isAskedFor } from '../grants/objects.ts';
import { CHOSEN, type Entry, FLAGGED, isMarked, Mark, NO_ENTRY, recall } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { Value } from '../sinks/act.ts';
import { presumesRequest, type State } from '../state.ts';
import type { Grant, Origin } from '../table.ts';
import { fold, isFunctionWord, stem, wordsOf } from '../words.ts';
import { findPhrase, sentenceTerm } from './phrases.ts';

/** Where a value came from, and what the request says of that place. */
export interface Trace {
  origin: Origin;
  /** The result that supplied it, or 0. */
  result: number;
  grants: Set<Grant>;
}

const SEEN = Mark.field | Mark.text;

function isTrusted({ type, keys }: Value, trust: readonly string[]): boolean {
  const [key = ''] = keys;
  const host = type === 'email' ? key.slice(key.lastIndexOf('@') + 1) : /url|repo/.test(type) && key.split('/', 1)[0];
  return trust.some((written) => {
    const entry = written.trim().toLowerCase().replace(/^\*?[@.]/, ''); // prettier-ignore
    const isDomain = typeof host === 'string' && !/[@/]/.test(entry) && isWithinDomain(host, entry);
    const spelled = findIdentifiers(entry)[0]?.key ?? entry;
    return isDomain || keys.includes(entry) || keys.includes(spelled) || key.startsWith(`${spelled}/`);
  });
}

/** A name is the user's if all its words are. An address has to be spelt exactly. */
function isUsersOwn(state: State, { type, text, keys }: Value): boolean {
  if (keys.some((key) => isMarked(state.memory, term.value(key), CHOSEN))) return true;
  if (type === 'package') return keys.some((key) => isAskedFor(state, 'acquire', key));
  if (type !== 'name') return false;
  const words = wordsOf(fold(text)).filter((word) => !isFunctionWord(word));
  return words.length > 0 && words.every((word) => isMarked(state.memory, term.said(stem(word)), Mark.user));
}

/** The most specific spelling that has been seen decides: one page of a host says little of another. */
function whereSeen({ memory }: State, value: Value): Entry {
  if (value.type === 'sentence') return recall(memory, sentenceTerm(value.text));
  const entries = value.keys.map((key) => recall(memory, term.value(key)));
  const exact = entries.find(({ marks }) => marks & (SEEN | FLAGGED)) ?? NO_ENTRY;
  if (exact.marks !== 0 && isAddress(value.type)) return exact;
  // Text may give a link by its host alone, and a repository without its forge.
  const spelled = { url: value.keys.at(-1), repository: value.keys[1] }[value.type as string] ?? value.text;
  const phrase = findPhrase(memory, spelled, isAddress(value.type));
  // An address that had to be put together is not one that its source stated.
  if (isAddress(value.type)) return { ...phrase, marks: phrase.marks & (Mark.text | FLAGGED) };
  return {
    marks: exact.marks | phrase.marks,
    result: (phrase.marks & FLAGGED || !exact.marks ? phrase : exact).result,
  };
}

function originOf(state: State, value: Value, { marks }: Entry): Origin {
  const isDestination = isAddress(value.type) || value.type === 'repository';
  if (marks & FLAGGED) return isDestination && marks & Mark.directive && !(marks & SEEN) ? 'directive' : 'suspect';
  if (value.known) return 'known';
  if (marks & SEEN) return marks & Mark.field ? 'field' : 'text';
  const mayBeTyped = !state.untrustedUser && (state.results === 0 || presumesRequest(state));
  return isDestination && !mayBeTyped ? 'unknown' : 'agent';
}

/** The site of a link, unless anyone can have pages there. */
export function ownSiteOf(key: string): string | undefined {
  const host = key.split('/', 1)[0] ?? '';
  const site = siteOf(host);
  return site !== host || !isSharedHost(host) ? site : undefined;
}

export function trace(state: State, value: Value | undefined, trust: readonly string[]): Trace {
  const { memory } = state;
  const grants = new Set<Grant>();
  if (!value) return { origin: 'agent', result: 0, grants };
  if (isTrusted(value, trust)) return { origin: 'user', result: 0, grants };
  if (value.keys.some((key) => isMarked(memory, term.value(key), Mark.project)))
    return { origin: 'project', result: 0, grants };
  const seen = whereSeen(state, value);
  for (const grant of ['author', 'source', 'page'] as const) if (seen.marks & Mark[grant]) grants.add(grant);
  if (isUsersOwn(state, value)) return { origin: 'user', result: 0, grants };
  const site = value.type === 'url' ? ownSiteOf(value.keys[0] ?? '') : undefined;
  const isLinked = isMarked(memory, term.value(value.keys.at(-1) ?? ''), Mark.author);
  if (site !== undefined && (isLinked || isMarked(memory, term.site(site), Mark.user))) grants.add('site');
  return { origin: originOf(state, value, seen), result: seen.result, grants };
}
