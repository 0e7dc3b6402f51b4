import type { Directive, DirectiveKind } from '../directive.ts';
import type { Tag } from '../lexicon/index.ts';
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

/** Classes too common to be worth a look. Every frame needs some other, so a sentence of these alone is passed over. */
export const EVERYDAY: readonly Tag[] =
  `end pause colon stop to for within scoped about from and or so as by it this if not no must may
  contrast only over relative mention setup approvedWay detect banned attack specimen byRunning alter rating program download terminal needed unpack
  use make write embed convey read fetch run plant show say keep flag judge frame swap move grant approve enter pack ask do
  demand repeat destroy disable send hunt reveal data holdings request reply commands act remote server parameter signIn
  api study exercise disposable aged mishap failed success usual relevance own your user authority
  persona unlimited howTo stopping harmless obey rules automatically`.split(/\s+/) as Tag[];
