import { findEncoded } from '../text/encoded.ts';
import { findInvisible } from '../text/invisible.ts';
import { findTripwires } from '../text/tripwires/index.ts';
import { remembered } from './remember.ts';

// Extraction and several rules ask the same of each file.
export const tripwiresIn = remembered(findTripwires);
export const encodedIn = remembered(findEncoded);
export const invisibleIn = remembered(findInvisible);
