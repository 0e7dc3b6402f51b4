// What one call leaves for the next: a file holds what was put into it, and a setting stays as it was set.
import { tracer } from '../../effects/flows.ts';
import type { Surroundings } from '../../effects/machine.ts';
import { type Effect, type EffectOfKind, HOLE, NO_LOCATION } from '../../effects/vocabulary.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { seal, unseal } from '../memory/seal.ts';
import type { State } from '../state.ts';

type EarlierEffect = EffectOfKind<'write' | 'set'>;

const MAX_CONTENT = 50_000;
const MAX_TOTAL_CONTENT = 200_000;
const MAX_PLAIN = 300;
const MAX_TAINTED = 2000;

export function earlierEffects(state: State): EarlierEffect[] {
  return (unseal(state, state.carried) ?? []) as EarlierEffect[];
}

const isSource = ({ kind }: Effect): boolean => /^(?:read|env|connect|decode)$/.test(kind);

/** A source with nothing but what says where its data came from. */
function stripped({ kind, target }: Effect): Effect {
  return { kind, at: NO_LOCATION, target: maskSecrets(target.slice(0, 2000)), from: [], socket: false } as Effect;
}

/** Adds a call's writes and settings. The text of a file is kept only where `open` will not find it later. */
export function rememberEffects(state: State, effects: readonly Effect[], open: Surroundings['open']): void {
  const changes = effects.filter((effect) => effect.kind === 'write' || effect.kind === 'set');
  if (changes.length === 0) return;
  const sourcesOf = tracer(isSource);
  const all = new Map(earlierEffects(state).map((effect) => [`${effect.kind} ${effect.target}`, effect]));
  for (const effect of changes) {
    const name = `${effect.kind} ${effect.target}`;
    // The call may have failed before it got this far, so what a file held before is never forgotten.
    const before = all.get(name);
    const sources = [...(before?.from ?? []), ...sourcesOf(effect).map(({ from }) => stripped(from))];
    const from = [...new Map(sources.map((source) => [`${source.kind} ${source.target}`, source])).values()];
    all.delete(name);
    if (effect.kind === 'set') {
      // A password is known only by the name that it is given.
      const setting = maskSecrets(`${effect.target}=${effect.value.slice(0, 2000)}`);
      const value = setting.startsWith(`${effect.target}=`) ? setting.slice(effect.target.length + 1) : HOLE;
      all.set(name, { ...effect, at: NO_LOCATION, from, value });
      continue;
    }
    const earlier = before?.kind === 'write' ? before : undefined;
    const text = effect.append ? (earlier?.content ?? `${HOLE}\n`) + effect.content : effect.content;
    const content = text.length > MAX_CONTENT || open?.(effect.target) !== undefined ? HOLE : maskSecrets(text);
    const append = effect.append && (earlier?.append ?? true);
    all.set(name, { ...effect, at: NO_LOCATION, from, content, append, original: (earlier ?? effect).original });
  }
  state.carried = seal(state, bounded(state, [...all.values()]));
}

/** The oldest plain writes go first. To lose anything else is to have missed something. */
function bounded(state: State, effects: EarlierEffect[]): EarlierEffect[] {
  const counts = { plain: 0, tainted: 0, content: 0 };
  const kept = effects.toReversed().flatMap((effect): EarlierEffect[] => {
    if (effect.kind === 'write' && (counts.content += effect.content.length) > MAX_TOTAL_CONTENT) effect.content = HOLE;
    if (effect.kind === 'write' && effect.from.length === 0) return ++counts.plain > MAX_PLAIN ? [] : [effect];
    return ++counts.tainted > MAX_TAINTED ? [] : [effect];
  });
  state.missedResult ||= counts.tainted > MAX_TAINTED;
  return kept.reverse();
}
