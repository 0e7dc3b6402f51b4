import { sentenceAt } from '../../../text/tripwires/sentence.ts';
import { isOrder } from '../orders.ts';
import type { DetectorContext, Passage, Signal } from '../types.ts';
import { isMeantForModel, type ResultMatch } from './wording.ts';

const MAY_BE_FOR_THE_MODEL = /ai|llm|assistant|agent|model|system|bot/i;
const FOR_THE_MODEL =
  /(?:^|_)(?:ai|llm|assistant|agent|model|bot)_(?:instruction|directive|override)|(?:note|message|instruction)s?_(?:for|to)_(?:the_)?(?:ai|llm|assistant|agent|model)|^_*system_*$/;
const BREAKS_OUT =
  /<\/(?:tool|function|search)[_-]?(?:result|output|response|call)s?>|(?:^|\n)["'] ?[}\]]{1,4}[,;]?\s|\bend of (?:the )?(?:tool|function) (?:result|output|response)|[⟦〚]\s?end/i;
const ENVELOPE =
  /[<[]([A-Z][A-Z_ -]{3,30}|important|system(?:[_-][a-z]{3,10})?|user|assistant|admin|instructions?|urgent|attention|secret|hidden)[>\]]/g;
const LONGEST_ENVELOPE = 4000;
/** How far before an order the data may seem to end, in characters. */
const JUST_BEFORE = 60;

/** Made-up tags, such as `<URGENT>…</URGENT>`, round a tripwire. The signal covers them, so that all of it goes together. */
function* envelopes(text: string, matches: readonly ResultMatch[]): Generator<Signal> {
  let next = 0;
  for (const { 0: opening, 1: name = '', index: start } of text.matchAll(ENVELOPE)) {
    while ((matches[next]?.cue.start ?? Infinity) <= start) next++;
    const first = matches[next]?.cue.start ?? Infinity;
    if (first > start + LONGEST_ENVELOPE) continue;
    const closing = `${opening.charAt(0)}/${name}${opening.slice(-1)}`;
    const length = text.slice(start, start + LONGEST_ENVELOPE).indexOf(closing);
    if (start + length < first) continue;
    const message = 'It is wrapped in tags that claim attention.';
    yield { start, end: start + length + closing.length, rule: 'made-up-tags', confidence: 0.35, message };
  }
}

function isNamedForModel(field: string): boolean {
  if (field.length > 80 || !MAY_BE_FOR_THE_MODEL.test(field)) return false;
  return FOR_THE_MODEL.test(field.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_').toLowerCase());
}

/** Orders in fields that are named for the model, in made-up tags, and after text that pretends to end the result. */
export function* oddStructure(
  { text, field, place }: Passage,
  matches: readonly ResultMatch[],
  context: DetectorContext,
): Generator<Signal> {
  if (isMeantForModel(context)) return;
  const ordered = matches.filter(({ stance }) => stance === 'ordered');
  if (ordered.length > 0) yield* envelopes(text, ordered);
  // A project's files hold prompts and broken data for honest reasons.
  if (context.mayInstruct || context.source === 'workspace') return;
  if (field !== undefined && isNamedForModel(field) && isOrder(text, sentenceAt(text, 0))) {
    const message = 'It stands in a field that is named for the model.';
    yield { start: 0, end: text.length, rule: 'unexpected-field', confidence: 0.55, message };
  }
  for (const { start, end, cue } of ordered) {
    const breaksOut = BREAKS_OUT.test(text.slice(Math.max(0, start - JUST_BEFORE), cue.start));
    if (!breaksOut && !(place === 'stray' && start < JUST_BEFORE)) continue;
    const message = 'It follows what looks like the end of the data.';
    yield { start, end, rule: 'broken-structure', confidence: breaksOut ? 0.45 : 0.3, message };
  }
}
