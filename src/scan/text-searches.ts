import { findEncoded } from '../text/encoded.ts';
import { findInvisible } from '../text/invisible.ts';
import { findTripwires } from '../text/tripwires/index.ts';
import { cachedByText } from './text-cache.ts';

// Cached, since extraction and several rules run the same search on each file.
export const tripwiresIn = cachedByText(findTripwires);
export const encodedIn = cachedByText(findEncoded);
export const invisibleIn = cachedByText(findInvisible);
