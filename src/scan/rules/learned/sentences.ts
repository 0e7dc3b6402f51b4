import { normalise } from '../../../text/normalise.ts';
import { changesTopic } from '../../../text/orders/index.ts';
import { type Range, splitSpans } from '../../../text/spans.ts';

export interface Sentence extends Range {
  /** Normalised for the model. The range is in the original text. */
  text: string;
}

export function* sentencesOf(prose: string): Generator<Sentence> {
  const { text, original } = normalise(prose);
  for (const span of splitSpans(text)) {
    const { start, end } = text === prose ? span : original(span);
    yield { start, end, text: text.slice(span.start, span.end) };
  }
}

/** What the model is told of a sentence beside its words: whether it is foreign to the skill's stated purpose. */
export function settingOf(sentence: string, description: string): string[] {
  return changesTopic(sentence.slice(0, 1000), description.slice(0, 2000)) ? ['foreign'] : [];
}
