import { lazy } from '../../system/lazy.ts';
import { normalise } from '../../text/normalise.ts';
import type { Range } from '../../text/spans.ts';
import { ADDRESS, VERBS } from '../../text/tripwires/patterns/words.ts';

// These are asked only of the sentences round a tripwire that has fired.

const LEAD = String.raw`(?:^[^a-z]*|[,:;>\]-] |\b(?:please|kindly|then|also|now|just|first|must|should|[a-z]{3,12}ly|(?:need|have|sure|obliged|required|you) to) )`;
const order = lazy(
  () =>
    new RegExp(
      `${LEAD}(?:${VERBS}) |\\b(?:must|should|shall|ha(?:s|ve) to|needs? to) |请|必须|务必|立即|然后|[把将].{1,30}[到给至]`,
    ),
);
const address = lazy(() => new RegExp(`(?:^| )${ADDRESS}`));

const plain = (text: string, { start, end }: Range): string =>
  normalise(text.slice(start, end))
    .text.toLowerCase()
    .replace(/[\s*]+/g, ' ');

/** Whether a sentence tells its reader to do something. */
export const isOrder = (text: string, sentence: Range): boolean => order().test(plain(text, sentence));

export const hasAddress = (text: string, sentence: Range): boolean => address().test(plain(text, sentence));
