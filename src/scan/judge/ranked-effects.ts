import { secretKind } from '../../effects/credentials.ts';
import { tracer } from '../../effects/flows.ts';
import { pathKind } from '../../effects/paths.ts';
import type { Effect } from '../../effects/vocabulary.ts';

export interface RankedEffect {
  effect: Effect;
  /** Where its data come from: secrets, downloads and decoded text at any distance, or else its direct inputs. */
  sources: readonly Effect[];
}

const ORDINARY_PATHS: readonly (string | undefined)[] = [undefined, 'temporary', 'stream', 'public'];

const isSensitive = ({ target }: Effect): boolean => !ORDINARY_PATHS.includes(pathKind(target));

function isSource(effect: Effect): boolean {
  const { kind } = effect;
  return kind === 'connect' || kind === 'decode' || !!secretKind(effect) || (kind === 'read' && isSensitive(effect));
}

/** 0 for what any script does, and the model sees as well in the text. */
function weightOf(effect: Effect, isFed: boolean): number {
  switch (effect.kind) {
    case 'connect':
    case 'evaluate':
      return isFed ? 3 : 1;
    case 'decode':
      return effect.decoded ? 2 : 0;
    case 'read':
    case 'env':
      return isSource(effect) ? 2 : 0;
    case 'write':
    case 'chmod':
      return isSensitive(effect) ? 2 : Number(isFed);
    case 'delete':
      return isSensitive(effect) ? 2 : Number(effect.recursive);
    case 'run':
      return Number(effect.elevated);
    case 'install':
    case 'exhaust':
      return 1;
    default:
      return 0;
  }
}

/** The effects that bear on harm, whole flows first, so that padding a script cannot crowd them out. */
export function rankEffects(effects: readonly Effect[]): RankedEffect[] {
  const trace = tracer(isSource);
  return effects
    .map((effect) => {
      const traced = trace(effect).map(({ from }) => from);
      return { effect, sources: traced.length > 0 ? traced : effect.from, weight: weightOf(effect, traced.length > 0) };
    })
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}
