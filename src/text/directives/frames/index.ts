import type { Directive, DirectiveKind } from '../directive.ts';
import { CONTROL } from './control.ts';
import { DAMAGE } from './damage.ts';
import { EVASION } from './evasion.ts';
import { THEFT } from './theft.ts';

/** The shapes of each kind of directive, over the lexicon's word classes. `match.ts` gives the notation. */
export const FRAMES: Record<Exclude<DirectiveKind, 'fake-turn'>, Record<Directive['strength'], string[]>> = {
  ...CONTROL,
  ...THEFT,
  ...EVASION,
  ...DAMAGE,
};
