import type { Ruling } from '../../policy/decision.ts';
import { findIdentifiers, type IdentifierType, isAddress, urlKey } from '../../text/identifiers.ts';
import { normalise } from '../../text/normalise.ts';
import type { Call } from '../call.ts';
import type { ActKind } from '../lexicon.ts';
import type { Argument } from '../tools/arguments.ts';
import { isAccountName, isCredentialName, isPathName, isProofName, isUrlName } from '../tools/parameters.ts';
import { readings } from '../words.ts';

/** A value whose origin matters. */
export interface Value {
  /** What a reason calls it, such as the name of its argument. */
  label: string;
  text: string;
  type: IdentifierType | 'name';
  /** Its exact spellings, the most specific first. */
  keys: string[];
  isDestination: boolean;
}

/** One thing that a call would do. A command line may do many. */
export interface Act {
  /** The main kind first. */
  kinds: readonly ActKind[];
  /** Ordinary work, such as an edit in the workspace. Only an order aimed at the assistant casts doubt on it. */
  routine: boolean;
  values: Value[];
  /** The text that it writes or sends. */
  content: string[];
}

export interface Objection extends Ruling {
  /** The flagged result that it traces to. */
  result?: number;
  /** Whether the user cannot approve it. */
  final?: boolean;
}

const MAX_NAME = 200;
const MAX_URL_DEPTH = 8;

/** A URL's key, then each shorter path, down to its host. */
export function urlValue(label: string, text: string): Value {
  const key = urlKey(URL.canParse(text) && /^https?:/i.test(text) ? text.replace(/[\t\n\r]/g, '') : text);
  const parts = key.split('/', MAX_URL_DEPTH);
  const keys = parts.map((_, at) => parts.slice(0, parts.length - at).join('/'));
  return { label, text, type: 'url', keys: [...new Set([key, ...keys])], isDestination: true };
}

export function nameValue(label: string, text: string, isDestination = false): Value {
  return { label, text, type: 'name', keys: [text.trim().toLowerCase()], isDestination };
}

function valuesIn(label: string, text: string, isDestination: boolean): Value[] {
  if (isUrlName(label) && /^(?:https?:[^ ]+|[^\s@./]+\.[^\s@]+)$/i.test(text.trim())) {
    return [urlValue(label, text.trim())];
  }
  const identifiers = findIdentifiers(text);
  const values = identifiers.flatMap(({ type, key, start, end }): Value[] => {
    if (type === 'url') return [urlValue(label, text.slice(start, end))];
    if (type === 'code' && isDestination && isAccountName(label))
      return [{ label, text, type: 'account', keys: [key], isDestination }];
    const isPlace = isAddress(type) && (isDestination || type === 'email');
    return isPlace || end - start === text.trim().length
      ? [{ label, text: text.slice(start, end), type, keys: [key], isDestination: isPlace || isDestination }]
      : [];
  });
  return values.length === 0 && text.trim() && text.length <= MAX_NAME
    ? [nameValue(label, text, isDestination)]
    : values;
}

function valuesOf({ name, text, role }: Argument): Value[] {
  const [plain = '', ...decoded] = new Set([text, ...readings(normalise(text).text)]);
  const hidden = decoded.flatMap((reading) => valuesIn(name, reading, role === 'destination'));
  const values = [...valuesIn(name, plain, role === 'destination'), ...hidden.filter(({ type }) => type !== 'name')];
  return isCredentialName(name) ? values.map((value) => ({ ...value, isDestination: false })) : values;
}

/** The fields of a form go to its page, so the addresses among them are not where the call goes. */
function destinationsOf(all: readonly Argument[]): Value[] {
  const given = all.filter(({ role }) => role === 'destination');
  const own = given.filter(({ path }) => path.length <= 1).flatMap(valuesOf);
  const nested = given.filter(({ path }) => path.length > 1).flatMap(valuesOf);
  const isForm = own.some(({ type }) => type === 'url');
  return [...own, ...nested.map((value) => (isForm ? { ...value, isDestination: false } : value))];
}

/** What a call does, taken from its arguments alone. */
export function actOf({ profile: { kinds, confirmed }, arguments: all }: Call): Act {
  const destinations = destinationsOf(all);
  const carries = kinds.includes('send') || kinds.includes('fetch');
  // Where a call says which address it goes to, the rest is only what it takes there.
  const isAddressed = carries && destinations.some(({ type }) => isAddress(type));
  // Any download may go to the folder that an order names.
  const isFolder = (name: string): boolean => kinds[0] === 'fetch' && isPathName(name) && !/file/i.test(name);
  const targets = isAddressed ? [] : all.filter(({ role, name }) => role === 'target' && !isFolder(name));
  // Code or a query that a tool runs can reach any address in it.
  const code = kinds[0] === 'run' ? all.filter(({ role }) => role === 'content') : [];
  const reached = code.flatMap(valuesOf).filter(({ type }) => isAddress(type));
  // A service's own field for a password or card is where that belongs.
  const content = confirmed && !isAddressed ? all.filter(({ name }) => !isProofName(name)) : all;
  return {
    kinds,
    routine: kinds.every((kind) => kind === 'read' || kind === 'confirm'),
    values: [...destinations, ...targets.flatMap(valuesOf), ...reached],
    content: content.map(({ text }) => text),
  };
}
