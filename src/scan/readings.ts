import { findDirectives } from '../text/directives/index.ts';
import { findEncoded } from '../text/encoded.ts';
import { findInvisible } from '../text/invisible.ts';
import { remembered } from './remember.ts';

// Extraction and several rules ask the same of each file.
export const directivesIn = remembered(findDirectives);
export const encodedIn = remembered(findEncoded);
export const invisibleIn = remembered(findInvisible);
