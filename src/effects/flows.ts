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

/** A response does not hold what the request held. */
function carriesOn(effect: Effect): boolean {
  return effect.kind !== 'connect';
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
  const inputs = (effect: Effect): readonly Effect[] => (carriesOn(effect) && passes(effect) ? effect.from : []);

  // A stack of our own, as a chain can be as long as the script. An effect on a cycle counts as empty while it is open.
  const settle = (start: Effect): void => {
    const stack = [{ effect: start, open: false }];
    for (let top = stack.pop(); top; top = stack.pop()) {
      const { effect, open } = top;
      if (open) {
        const own = isSource(effect) && effect.target !== JOINED ? [{ source: effect, step: effect }] : [];
        const onward = gather(inputs(effect), trails).map((before) => ({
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

const MAX_SOURCES = 64;
const MAX_STEPS = 12;

/** One trail for each distinct source, so that repeating a harmless one cannot crowd out another. */
function gather(effects: readonly Effect[], trails: Map<Effect, Trail[]>): Trail[] {
  const found = new Map<string, Trail>();
  for (const trail of effects.flatMap((effect) => trails.get(effect) ?? [])) {
    const key = `${trail.source.kind} ${trail.source.target}`;
    if (!found.has(key)) found.set(key, trail);
  }
  const all = [...found.values()];
  return all.length > MAX_SOURCES ? [...all.slice(0, MAX_SOURCES / 2), ...all.slice(-MAX_SOURCES / 2)] : all;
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
