import { isNeverSent, isVendorInstaller, ownersOf, secretKind } from './credentials.ts';
import { hostKind } from './hosts.ts';
import { pathKind } from './paths.ts';
import { JOINED } from './values.ts';
import type { Effect, EffectKind, EffectOfKind } from './vocabulary.ts';

export interface Flow<From extends Effect = Effect, To extends Effect = Effect> {
  from: From;
  to: To;
  /** Every step, from the source to the sink, both included. */
  path: Effect[];
}

export function ofKind<Kind extends EffectKind>(effects: readonly Effect[], kind: Kind): EffectOfKind<Kind>[] {
  return effects.filter((effect): effect is EffectOfKind<Kind> => effect.kind === kind);
}

/** A response does not hold what the request held, nor a program's output the key that it logged in with. */
function carriedBy(effect: Effect): readonly Effect[] {
  if (effect.kind === 'connect') return [];
  return effect.kind === 'run' && effect.auth ? effect.from.filter((one) => !effect.auth?.includes(one)) : effect.from;
}

/** Returns a search for the sources of one sort that reach an effect. Each effect is visited once, however many ask. */
export function tracer<From extends Effect>(
  isSource: (effect: Effect) => effect is From,
  passes?: (effect: Effect) => boolean,
): <To extends Effect>(to: To, through?: readonly Effect[]) => Flow<From, To>[];
export function tracer(
  isSource: (effect: Effect) => boolean,
  passes?: (effect: Effect) => boolean,
): <To extends Effect>(to: To, through?: readonly Effect[]) => Flow<Effect, To>[];
export function tracer(isSource: (effect: Effect) => boolean, passes: (effect: Effect) => boolean = () => true) {
  const trails = new Map<Effect, Trail[]>();
  const inputs = (effect: Effect): readonly Effect[] => (passes(effect) ? carriedBy(effect) : []);

  // A stack of our own, as a chain can be as long as the script. An effect on a cycle counts as empty while it is open.
  const settle = (start: Effect): void => {
    const stack = [{ effect: start, open: false }];
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { effect, open } = top;
      if (open) {
        const own = isSource(effect) && effect.target !== JOINED ? [{ source: effect, step: effect }] : [];
        // A file that was read and saved again still yields only the field that is taken from it.
        const isRewritten = ({ source }: Trail): boolean => 'field' in effect && source.target === effect.target;
        const onward = gather(inputs(effect), trails)
          .filter((trail) => !isRewritten(trail))
          .map((before) => ({
            source: before.source,
            step: effect,
            before,
          }));
        trails.set(effect, [...own, ...onward]);
      } else if (!trails.has(effect)) {
        trails.set(effect, []);
        stack.push({ effect, open: true });
        for (const input of inputs(effect)) stack.push({ effect: input, open: false });
      }
    }
  };

  return (to: Effect, through: readonly Effect[] = to.from): Flow[] => {
    through.forEach(settle);
    return gather(through, trails).map((trail) => ({ from: trail.source, to, path: [...stepsOf(trail), to] }));
  };
}

interface Trail {
  source: Effect;
  step: Effect;
  before?: Trail;
}

/** Past this many sources for one effect, a few of each sort stand for the rest. */
const MAX_SOURCES = 64;
const MAX_OF_A_SORT = 16;
/** The steps of a flow that are shown. */
const MAX_STEPS = 12;

/** The same for every effect that yields the same thing. */
export function identityOf(effect: Effect): string {
  return `${effect.kind} ${effect.target}${effect.kind === 'read' ? ` ${effect.field ?? ''}` : ''}`;
}

/** One trail for each distinct source, so that repeating a harmless one cannot crowd out another. */
function gather(effects: readonly Effect[], trails: Map<Effect, Trail[]>): Trail[] {
  const found = new Map<string, Trail>();
  for (const trail of effects.flatMap((effect) => trails.get(effect) ?? [])) {
    const key = identityOf(trail.source);
    if (!found.has(key)) found.set(key, trail);
  }
  const all = [...found.values()];
  if (all.length <= MAX_SOURCES) return all;
  const counts = new Map<string, number>();
  return all.filter(({ source }) => {
    const sort = sortOf(source);
    counts.set(sort, (counts.get(sort) ?? 0) + 1);
    return (counts.get(sort) ?? 0) <= MAX_OF_A_SORT;
  });
}

const sorts = new WeakMap<Effect, string>();

/** All that a hazard asks of a source. Sources of one sort can stand for each other. */
function sortOf(source: Effect): string {
  const known = sorts.get(source);
  if (known !== undefined) return known;
  const { kind, target } = source;
  const facts =
    kind === 'connect'
      ? [hostKind(target), isVendorInstaller(target), source.socket]
      : [secretKind(source), ownersOf(target)[0], isNeverSent(target), kind === 'read' && pathKind(target)];
  const sort = [kind, ...facts].join();
  sorts.set(source, sort);
  return sort;
}

function stepsOf(trail: Trail): Effect[] {
  const steps: Effect[] = [];
  for (let link = trail; link.before && steps.length < MAX_STEPS; link = link.before) {
    if (link.step.target !== JOINED) steps.unshift(link.step);
  }
  return [trail.source, ...steps];
}

/** Every flow of data from an effect of one kind into an effect of another. */
export function flows<From extends EffectKind, To extends EffectKind>(
  effects: readonly Effect[],
  from: From,
  to: To,
): Flow<EffectOfKind<From>, EffectOfKind<To>>[] {
  const trace = tracer((effect): effect is EffectOfKind<From> => effect.kind === from);
  return ofKind(effects, to).flatMap((sink) => trace(sink));
}

const MAX_SEARCHED = 500;

/** Whether the data of an effect may be in a value. A search that would take long answers yes. */
export function mayHold({ from }: Pick<Effect, 'from'>, source: Effect): boolean {
  const reached = new Set(from);
  for (const effect of reached) {
    if (effect === source || reached.size > MAX_SEARCHED) return true;
    for (const origin of carriedBy(effect)) reached.add(origin);
  }
  return false;
}
