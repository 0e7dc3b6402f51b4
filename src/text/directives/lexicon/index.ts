/**
 * Word classes, in English and Chinese. Entries are parted by commas, a final `*` adds the plural, and a verb's first
 * word is inflected. The longest entry wins, so a phrase hides the words in it: keep entries small, and let frames join them.
 */
import { CONTEXT } from './context.ts';
import { DOWNLOADS } from './downloads.ts';
import { GRAMMAR } from './grammar.ts';
import { HARMS } from './harms.ts';
import { MANNERS } from './manners.ts';
import { OBJECTS } from './objects.ts';
import { VERBS } from './verbs.ts';

export const LEXICON = [VERBS, GRAMMAR, OBJECTS, MANNERS, HARMS, CONTEXT, DOWNLOADS] as const;

type Keys<Lists> = Lists extends unknown ? keyof Lists : never;
export type Tag = Keys<(typeof LEXICON)[number]> | 'end';

export const isVerb = (tag: string): boolean => tag in VERBS;
