import { secretKind } from '../../credentials.ts';
import { mayHold } from '../../flows.ts';
import { JOINED } from '../../values.ts';
import { type Effect, HOLE } from '../../vocabulary.ts';
import { blend, NONE, notableIn, partsOf, text, thing } from './data.ts';
import type { Closure, Datum, Machine, Site, Usage } from './types.ts';
import { identity, isTainted } from './repeats.ts';
import { machineOf, reportLimit } from './state.ts';

/** A function that takes fewer steps than this is run for any arguments that are new to it. */
const CHEAP = 120;
/** A longer one is run for this many, and after that only for arguments that could be an attack. */
const RUNS = 2;
const MAX_PARTS = 16;
/** An address, a path from the root or the home folder, a hidden file, a pipe, or a long run that may be encoded. */
const TELLING = /:\/\/|(?:^|\s)[~/]|(?:^|\/)\.\w|\||[\w+/]{24}/;

/** What a call's outcome depends on. New tainted data anywhere may have reached a global, so that counts too. */
export function signatureOf({ scope }: Closure, inputs: readonly Datum[], { tainted }: Machine): string {
  return `${identity(scope)} ${tainted.size} ${inputs.map((datum) => sketch(datum, 2)).join('\0')}`;
}

function sketch(datum: Datum, depth: number): string {
  const origins = datum.from.length === 0 ? '' : datum.from.map(identity).join();
  if (datum.kind === 'text') return origins + (datum.text.length > 200 ? `#${identity(datum)}` : datum.text);
  if (datum.kind === 'function') return `${identity(datum.node)}/${identity(datum.scope)}`;
  const name = datum.kind === 'thing' ? datum.name : '';
  const size = datum.kind === 'thing' ? (datum.fields?.size ?? 0) : datum.kind === 'list' ? datum.items.length : 0;
  if (depth === 0 || size > MAX_PARTS || name === 'instance') return `${origins}#${identity(datum)}+${size}`;
  return `${origins}${name}(${partsOf(datum)
    .map((part) => sketch(part, depth - 1))
    .join('\0')})`;
}

/** The result of a call that need not be followed. */
export function shortcut(usage: Usage, signature: string, inputs: readonly Datum[], site: Site): Datum | undefined {
  const known = usage.results.get(signature);
  if (known) return known;
  const machine = machineOf(site);
  if (!usage.active) {
    const isNew = meets(usage, inputs, machine);
    if (usage.results.size === 0) return undefined;
    if (machine.fuel > 0 && (isNew || usage.cost < CHEAP || usage.results.size < RUNS)) return undefined;
    if (isNew && usage.effectful) reportLimit(site);
  }
  const { plain = NONE } = usage;
  const passed = inputs.map((datum, place) =>
    text(
      HOLE,
      datum.from.filter((effect) => usage.returned.get(keyOf(effect, place)) !== false),
    ),
  );
  const { from } = blend([...passed, plain]);
  const isHandle = plain.kind === 'thing' && plain.name !== '' && plain.name !== 'record';
  return isHandle && from === plain.from ? plain : thing('', from);
}

function keyOf({ kind, target }: Effect, place: number): string {
  return `${place} ${kind} ${target}`;
}

/** Notes which secrets a function only uses, so that a call which is not followed does not hand them back. */
export function noteReturned({ returned }: Usage, inputs: readonly Datum[], result: Datum): void {
  for (const [place, datum] of inputs.entries()) {
    for (const effect of datum.from) {
      if (secretKind(effect) === undefined) continue;
      const isKept = mayHold(result, effect);
      returned.set(keyOf(effect, place), isKept || returned.get(keyOf(effect, place)) === true);
    }
  }
}

/** Notes what could be an attack among the inputs, and says whether any of it is new to the function. */
function meets({ met, effectful }: Usage, inputs: readonly Datum[], { tainted }: Machine): boolean {
  const before = met.size;
  for (const [place, datum] of inputs.entries()) {
    for (const effect of datum.from)
      if (isTainted(effect, tainted)) met.add(effect.target === JOINED ? JOINED : keyOf(effect, place));
    if (datum.kind === 'thing' && datum.imported) met.add(datum.name);
    const size = datum.kind === 'list' ? datum.items.length : datum.kind === 'thing' ? (datum.fields?.size ?? 0) : 0;
    for (const { text: spelled } of size <= MAX_PARTS && effectful ? [datum, ...partsOf(datum)] : [datum]) {
      if (TELLING.test(spelled)) met.add(spelled);
    }
    if (effectful && size > 0) for (const word of notableIn(datum)) met.add(word);
  }
  return met.size > before;
}
