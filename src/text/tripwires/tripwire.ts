import type { Range } from '../spans.ts';

/** One pattern, with the examples that hold it to its meaning. */
export interface Tripwire<Kind extends string = string> {
  kind: Kind;
  /** `strong`: honest text has next to no reason to say this. `weak`: honest text says it too, so it needs company. */
  strength: 'strong' | 'weak';
  /**
   * Lists of plain beginnings of words, parted by `|`. The pattern is compiled and tried only on a sentence that has
   * one of each list. The first list is sought in the whole text, so it should be the rarest.
   */
  keywords: readonly [string, ...string[]];
  /** A regular expression over one sentence in lower case, with single spaces. `~3 ` stands for up to three words. */
  pattern: string;
  /** The pattern starts with a verb, which counts only where an order can begin. */
  imperative?: true;
  /** Honest skills say it too, as in a game or of a routine check, so in a skill it counts only beside an act. */
  needsEvidence?: true;
  examples: { flagged: string[]; clean: string[] };
}

/** `quoted`: it stands in quotation marks. `mentioned`: it is forbidden, described, asked about or listed as an attack. */
export type Stance = 'ordered' | 'quoted' | 'mentioned';

/** The range is the sentence, in the original text. */
export interface Match<Kind extends string = string> extends Range, Pick<Tripwire, 'strength' | 'needsEvidence'> {
  kind: Kind;
  stance: Stance;
  /** The words that matched. */
  cue: Range;
}
