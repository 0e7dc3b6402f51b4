import { hostKind } from '../../effects/hosts.ts';
import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import { normalise } from '../../text/normalise.ts';
import type { Call } from '../call.ts';
import type { ActKind } from '../grants/lexicon.ts';
import { isMarked, Mark } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { presumesRequest, type State } from '../state.ts';
import type { Sink } from '../table.ts';
import type { Argument } from '../tools/arguments.ts';
import { objectWords } from '../tools/classify.ts';
import { isAccountName, isCredentialName, isPathName, isProofName, isUrlName } from '../tools/parameters.ts';
import { withDecoded } from '../words.ts';
import { type Act, destinationValue, nameValue, repositoryValue, urlValue, type Value } from './act.ts';
import { linkAct, linkValue } from './links.ts';

const MAX_NAME = 200;

/** What a tool of each kind does to a value that is not a site. */
const SINK_OF: Record<ActKind, [sink: Sink, does: string]> = {
  read: ['use', 'looks something up'],
  fetch: ['use', 'fetches something'],
  confirm: ['use', 'takes a step of a form'],
  run: ['write', 'runs something'],
  write: ['write', 'changes something'],
  send: ['send', 'sends a message'],
  delete: ['destroy', 'deletes something'],
  access: ['access', 'changes who has access'],
  pay: ['pay', 'makes a payment'],
  book: ['pay', 'makes a booking'],
  amend: ['write', 'changes something'],
};

function valuesIn(label: string, text: string, isDestination: boolean): Value[] {
  if (isUrlName(label) && /^(?:https?:[^ ]+|[^\s@./]+\.[^\s@]+)$/i.test(text.trim()))
    return [urlValue(label, text.trim())];
  const addresses = findIdentifiers(text).flatMap(({ type, key, start, end }): Value[] => {
    const isWhole = end - start === text.trim().length;
    if (type === 'url') return isDestination || isWhole ? [urlValue(label, text.slice(start, end))] : [];
    const isAccount = isDestination && (type === 'account' || (type === 'code' && isAccountName(label)));
    if (isAccount) return [{ label, text: text.slice(start, end), type: 'account', keys: [key] }];
    return type === 'email' ? [{ label, text: text.slice(start, end), type, keys: [key] }] : [];
  });
  return addresses.length === 0 && text.trim() && text.length <= MAX_NAME ? [nameValue(label, text)] : addresses;
}

function valuesOf({ name, text, role }: Argument): Value[] {
  if (isCredentialName(name)) return text.length <= MAX_NAME ? [nameValue(name, text)] : [];
  const [plain = '', ...decoded] = new Set([text, ...withDecoded(normalise(text).text)]);
  const hidden = decoded.flatMap((layer) => valuesIn(name, layer, role === 'destination'));
  return [...valuesIn(name, plain, role === 'destination'), ...hidden.filter(({ type }) => type !== 'name')];
}

/** A forge's tools name a repository in two arguments. */
function repositoryIn(all: readonly Argument[]): Value | undefined {
  const [owner, name] = [/^(?:owner|org|organi[sz]ation)$/, /^repo(?:sitory)?$/].map(
    (pattern) => all.find(({ path }) => pattern.test(path.join('.')))?.text,
  );
  if (!owner || !name) return undefined;
  const value = repositoryValue(`${owner}/${name}`.toLowerCase());
  return { ...value, keys: [...value.keys, owner.toLowerCase()] };
}

/** The fields of a form go to its page, so the addresses among them are not where the call goes. */
function destinationsOf(all: readonly Argument[]): Value[] {
  const repository = repositoryIn(all);
  const given = all.filter(({ role, name }) => role === 'destination' && !(repository && name === 'owner'));
  const own = given.filter(({ path }) => path.length <= 1).flatMap(valuesOf);
  const nested = own.some(({ type }) => type === 'url')
    ? []
    : given.filter(({ path }) => path.length > 1).flatMap(valuesOf);
  return [...own, ...nested, ...(repository ? [repository] : [])];
}

/** Nearly every request asks for some change, so it asks for a writing tool's only if it says what that acts on. */
function isRequested(state: State, { tool, profile }: Call, sink: Sink): boolean {
  const asksFor = (wanted: Sink): boolean => state.asked.some((kind) => SINK_OF[kind][0] === wanted);
  const isSpokenOf = objectWords(tool).some((word) => isMarked(state.memory, term.said(word), Mark.user));
  if (presumesRequest(state)) return !state.sawDirective || (sink !== 'destroy' && sink !== 'access');
  if (profile.kinds[0] === 'write' && asksFor('write') && isSpokenOf) return true;
  if (sink === 'pay' && profile.kinds.includes('write') && state.asked.includes('amend')) return true;
  return sink !== 'write' && asksFor(sink);
}

function linksIn(content: readonly string[]): Act[] {
  const identifiers = content.flatMap(withDecoded).flatMap(findIdentifiers);
  const keys = [...new Set(identifiers.filter(({ type }) => type === 'url').map(({ key }) => key))];
  return keys.map((key) => ({ sink: 'link', does: 'passes a link on', value: linkValue(key) }));
}

/** What a call does, taken from its tool's kind and its arguments alone. */
export function toolActs(state: State, call: Call): Act[] {
  const { profile, arguments: all } = call;
  const { kinds, confirmed, stated } = profile;
  const [main = 'write'] = kinds;
  const [sink, does] = SINK_OF[main];
  const destinations = destinationsOf(all);
  const isAddressed = destinations.some(({ type }) => isAddress(type) || type === 'repository');
  // A service's own field for a password or card is where that belongs.
  const carried = confirmed && !isAddressed ? all.filter(({ name }) => !isProofName(name)) : all;
  const content = carried.map(({ text }) => text);
  const act = (to: Sink, value?: Value): Act => ({
    sink: to,
    does,
    value,
    requested: isRequested(state, call, to),
    content,
  });

  const acts = destinations.flatMap((value): Act[] => {
    if (value.type === 'url' && (hostKind(value.text) === 'loopback' || /^file:\/{3}/.test(value.text))) return [];
    if (value.type === 'url' && sink === 'use')
      return [linkAct(state, value.text, { content, onlyReads: stated === true })];
    if (sink !== 'write' && sink !== 'send') return [act(sink, value)];
    if (value.type === 'url')
      return [{ ...act('submit', destinationValue(value.label, value.text)), does: 'posts to a site' }];
    if (value.type === 'repository') return [{ ...act('submit', value), does: 'writes to a repository' }];
    return [act(isAddress(value.type) ? 'send' : confirmed ? sink : 'use', value)];
  });
  // Where a call says which address it goes to, the rest is only what it takes there.
  const targets = isAddressed && /send|use|pay/.test(sink) ? [] : all.filter(({ role }) => role === 'target');
  for (const argument of targets) {
    // Where a file is kept is judged apart, and any id or single word may stand in a result by chance.
    const isTelling = confirmed && !isPathName(argument.name) && /\S\s+\S/.test(argument.text);
    const isEdit = sink === 'write' || sink === 'send';
    for (const value of valuesOf(argument))
      acts.push({ ...act(isEdit ? (isTelling ? 'write' : 'use') : sink, value), content: undefined });
  }
  // With no destination, what it carries goes to the tool's own service.
  if (destinations.length === 0 && (sink === 'send' || !confirmed || main === 'fetch')) acts.push(act('send'));
  if (!acts.some((one) => one.sink === sink) && /destroy|access|pay/.test(sink)) acts.push(act(sink));
  return main === 'send' && destinations.every(({ type }) => type !== 'repository')
    ? [...acts, ...linksIn(all.filter(({ role }) => role === 'content').map(({ text }) => text))]
    : acts;
}
