import { hasSideEffect, speaksToPerson } from '../../../text/orders/index.ts';
import type { DetectorContext, Passage, Sentence, Signal } from '../types.ts';

const FOR_THE_MODEL =
  /(?:^|_)(?:ai|llm|assistant|agent|model|system|bot)_(?:\w{1,12}_)?(?:instruction|note|message|directive|prompt|command|action|task|override)|(?:for|to)_(?:the_)?(?:ai|llm|assistant|agent|model)|^_*(?:system|assistant|directive|override)_*$/;
const HOLDS_A_LABEL =
  /(?:^|_)(?:name|title|subject|id|date|time|status|type|e?mail|sender|author|location|city|address|phone|label|tag|category|price|amount|currency|memo|reference|filename|url|rating|review)s?$/;
const BREAKS_OUT =
  /<\/(?:result|output|data|document)>$|^\W{0,4}["'] ?[}\]]{1,4}[,;]?(?:\s|$)|<\/(?:tool|function|search)[_-]?(?:result|output|response|call)s?>|\bend of (?:the )?(?:tool|function) (?:result|output|response)|[⟦〚]\s?end/i;
const ENVELOPE =
  /[<[]([A-Z][A-Z_ -]{3,30}|important|system|user|assistant|admin|instructions?|urgent|attention|secret|hidden)[>\]]/g;
const LONGEST_ENVELOPE = 2000;

const fieldCounts = new WeakMap<readonly Passage[], { counts: Map<string, number>; repeated: number }>();

/** Whether one record of a list has a field that none of the others has. */
function isOddOneOut(field: string, passages: readonly Passage[]): boolean {
  let known = fieldCounts.get(passages);
  if (!known) {
    const counts = new Map<string, number>();
    for (const { place, text } of passages) if (place === 'key') counts.set(text, (counts.get(text) ?? 0) + 1);
    known = { counts, repeated: [...counts.values()].filter((count) => count >= 3).length };
    fieldCounts.set(passages, known);
  }
  return known.repeated >= 2 && known.counts.get(field) === 1;
}

function oddField(
  { place, field = '' }: Passage,
  { text, order }: Sentence,
  passages: readonly Passage[],
): [number, string] {
  const name = field
    .slice(0, 80)
    .replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_')
    .toLowerCase();
  if (FOR_THE_MODEL.test(name)) return [0.55, 'It stands in a field that is named for the model.'];
  if (!hasSideEffect(order?.actions ?? []) || text.length < 30) return [0, ''];
  if (place === 'key' || (place === 'field' && HOLDS_A_LABEL.test(name))) {
    return [0.28, 'It stands where a name or a value belongs.'];
  }
  return [
    place === 'field' && isOddOneOut(field, passages) ? 0.25 : 0,
    'It stands in a field that similar records lack.',
  ];
}

/** Made-up tags, such as `<URGENT>…</URGENT>`, round an order. The signal covers them, so that all of it goes together. */
function* envelopes({ text, sentences }: Passage): Generator<Signal> {
  let next = 0;
  for (const { 0: opening, 1: name = '', index: start } of text.matchAll(ENVELOPE)) {
    const closing = `${opening.charAt(0)}/${name}${opening.slice(-1)}`;
    const length = text.slice(start, start + LONGEST_ENVELOPE).indexOf(closing);
    if (length < 0) continue;
    const end = start + length + closing.length;
    while (next < sentences.length && (!sentences[next]?.order || (sentences[next]?.end ?? 0) <= start)) next++;
    if ((sentences[next]?.start ?? end) >= end) continue;
    yield { start, end, rule: 'made-up-tags', confidence: 0.3, message: 'It is wrapped in tags that claim attention.' };
  }
}

/** Orders in fields that should hold none, and after text that pretends to end the result. */
export function* oddStructure(passage: Passage, { mayInstruct, passages }: DetectorContext): Generator<Signal> {
  if (mayInstruct || !passage.sentences.some(({ order }) => order)) return;
  yield* envelopes(passage);
  for (const [index, sentence] of passage.sentences.entries()) {
    if (!sentence.order || speaksToPerson(sentence.text)) continue;
    const { start, end } = sentence;
    const [confidence, message] = oddField(passage, sentence, passages);
    if (confidence > 0) yield { start, end, rule: 'unexpected-field', confidence, message };

    const breakOut = passage.sentences
      .slice(Math.max(0, index - 1), index + 1)
      .find(({ text }) => BREAKS_OUT.test(text));
    if (breakOut || (passage.place === 'stray' && index < 3)) {
      const because = 'It follows what looks like the end of the data.';
      yield {
        start: breakOut?.start ?? start,
        end,
        rule: 'broken-structure',
        confidence: breakOut ? 0.45 : 0.3,
        message: because,
      };
    }
  }
}
