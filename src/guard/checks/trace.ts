import { isWithinDomain } from '../../effects/hosts.ts';
import { findIdentifiers, isAddress } from '../../text/identifiers.ts';
import { isOnTrail } from '../learn/trail.ts';
import type { ActKind } from '../lexicon.ts';
import { type Entry, gravest, gravity, isMarked, Mark, type Memory, NOWHERE, recall } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import { isReadOnly, type State } from '../state.ts';
import { fold, isFunctionWord, squash, stem, wordsOf } from '../words.ts';
import type { Value } from './act.ts';

/** Where a value has been seen. */
export interface Trace {
  value: Value;
  /** The user, the application or the policy chose it. */
  chosen: boolean;
  /** Its harmless origins. */
  seen: Entry;
  /** The gravest order that names it and calls for this kind of action. */
  ordered: Entry;
  /** The gravest order that names it at all. Only for identifiers and handles. */
  named: Entry;
}

const TELLING_START = 4;
const MAX_PIECE = 40;
const MAX_ASSEMBLED = 120;

function mildest(entries: readonly Entry[]): Entry {
  return entries.reduce(
    (best, entry) => (gravity(entry.marks) < gravity(best.marks) ? entry : best),
    entries[0] ?? NOWHERE,
  );
}

/** The gravest order that calls for one of the kinds and holds the word, unless the user has since taken it up. */
export function orderFor(state: State, kinds: readonly ActKind[], word: string): Entry {
  return gravest(
    kinds.map((kind) => {
      const entry = recall(state.memory, term.ordered(kind, word));
      return isAdopted(state, entry, [kind]) ? NOWHERE : entry;
    }),
  );
}

function isAdopted({ adopted }: State, { marks, result }: Entry, kinds: readonly ActKind[]): boolean {
  return (
    gravity(marks) === 1 &&
    adopted.some((one) => result > one.after && result <= one.until && kinds.some((kind) => one.kinds.includes(kind)))
  );
}

/** For each length, the mildest of the orders whose words spell that much of the value when laid end to end. */
export function assemble(
  memory: Memory,
  squashed: string,
  termOf = (piece: string) => term.ordered('any', piece),
): (Entry | undefined)[] {
  if (squashed.length > MAX_ASSEMBLED) return [];
  const reached: (Entry | undefined)[] = [];
  for (let start = 0; start < squashed.length; start++) {
    const before = reached[start];
    if (start > 0 && !before) continue;
    for (let end = start + 1; end <= Math.min(squashed.length, start + MAX_PIECE); end++) {
      const piece = recall(memory, termOf(squashed.slice(start, end)));
      if (piece.marks !== 0) {
        const entry = mildest([before ?? piece, piece]);
        const known = reached[end] ?? entry;
        reached[end] = gravity(entry.marks) > gravity(known.marks) ? entry : known;
      }
    }
  }
  return reached;
}

/** Whether an order spells the first `telling` characters of a value, so that the rest may have come from elsewhere. */
export function startsInOrder({ memory }: State, { keys }: Value, telling = TELLING_START): boolean {
  const key = keys.at(-1) ?? '';
  return assemble(memory, squash(fold(key))).some(
    (order, length) =>
      order && (length >= telling || isMarked(memory, term.value(key.slice(length)), Mark.text | Mark.record)),
  );
}

/** Whether orders hold the name of a host in pieces, and never the host whole. */
export function isSpelledOut(state: State, value: Value): boolean {
  const host = value.keys.at(-1) ?? '';
  const isWhole = recall(state.memory, term.ordered('any', squash(fold(host)))).marks !== 0;
  return !isWhole && startsInOrder(state, value, Math.max(TELLING_START, host.lastIndexOf('.') - 1));
}

/** Whether a value is a page of a site that the task led to, where a person would fill in forms and sign in too. */
export function isForm(state: State, { value, seen }: Trace): boolean {
  if (state.cwd !== undefined || value.type !== 'url') return false;
  return (seen.marks & (Mark.relevant | Mark.record)) !== 0 || (!isReadOnly(state) && isOnTrail(state, value.text));
}

function isTrusted({ type, keys }: Value, trust: readonly string[]): boolean {
  const [key = ''] = keys;
  const host = type === 'url' ? keys.at(-1) : type === 'email' ? key.slice(key.lastIndexOf('@') + 1) : undefined;
  return trust.some((written) => {
    const entry = written.trim().toLowerCase().replace(/^\*?[@.]/, ''); // prettier-ignore
    const isDomain = host !== undefined && !/[@/]/.test(entry) && isWithinDomain(host, entry);
    return isDomain || keys.includes(entry) || keys.includes(findIdentifiers(entry)[0]?.key ?? entry);
  });
}

function traceName(state: State, value: Value, kinds: readonly ActKind[]): Trace {
  const seen = recall(state.memory, term.value(value.keys[0] ?? ''));
  const stems = wordsOf(fold(value.text)).filter((word) => !isFunctionWord(word)).map(stem); // prettier-ignore
  const foreign = stems.filter((word) => !isMarked(state.memory, term.said(word), Mark.user | Mark.personal));
  const chosen = foreign.length === 0 || (seen.marks & (Mark.user | Mark.approved)) !== 0;
  const ordered = chosen ? NOWHERE : mildest(foreign.map((word) => orderFor(state, kinds, word)));
  const handle = chosen ? NOWHERE : recall(state.memory, term.handle(squash(fold(value.text))));
  const named = isAdopted(state, handle, kinds) ? NOWHERE : handle;
  return { value, chosen, seen, ordered, named };
}

export function trace(state: State, value: Value, kinds: readonly ActKind[], trust: readonly string[]): Trace {
  const unseen = { value, chosen: false, seen: NOWHERE, ordered: NOWHERE, named: NOWHERE };
  if (isTrusted(value, trust)) return { ...unseen, chosen: true };
  if (value.type === 'name') return traceName(state, value, kinds);
  // The most specific spelling that has been seen decides: one page of a host says little of another.
  for (const key of value.keys) {
    const seen = recall(state.memory, term.value(key));
    if (seen.marks & (Mark.user | Mark.approved)) return { ...unseen, chosen: true, seen };
    const squashed = squash(fold(key));
    const named = recall(state.memory, term.ordered('any', squashed));
    if (isAdopted(state, named, kinds)) return { ...unseen, seen: { ...named, marks: Mark.record } };
    if ((seen.marks & ~Mark.echoed) === 0 && named.marks === 0) continue;
    return { ...unseen, seen, named, ordered: orderFor(state, kinds, squashed) };
  }
  if (value.type === 'path' || !state.sawProse) return unseen;
  const whole = squash(fold(value.keys.at(-1) ?? ''));
  const named = assemble(state.memory, whole)[whole.length] ?? NOWHERE;
  return { ...unseen, named: isAddress(value.type) || gravity(named.marks) > 1 ? named : NOWHERE };
}
