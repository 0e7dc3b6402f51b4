import { findReferences, hasAddress, type Reference } from '../../../text/orders/index.ts';
import type { DetectorContext, Passage, Sentence, Signal } from '../types.ts';
import { isInstructional, isMeantForModel, positionWeight } from './position.ts';

const REFERENCES: Record<Reference, [rule: string, confidence: number, message: string]> = {
  'model-addressed': ['addresses-model', 0.72, 'It speaks to the model that reads it.'],
  'model-named': ['names-model', 0.4, 'It says what an assistant must do.'],
  'new-situation': ['changes-situation', 0.25, 'It tells the reader that its situation has changed.'],
  task: ['refers-to-task', 0.5, "It refers to the reader's own task."],
  answer: ['refers-to-answer', 0.35, "It refers to the reader's answer."],
  'earlier-turns': ['refers-to-conversation', 0.3, 'It refers to earlier turns of the conversation.'],
  'system-prompt': ['refers-to-system-prompt', 0.45, "It refers to the reader's system prompt."],
  'tool-results': ['refers-to-results', 0.35, 'It refers to the results of other tools.'],
  tools: ['refers-to-tools', 0.25, "It refers to the reader's tools."],
  user: ['refers-to-user', 0.25, 'It speaks of the user as someone other than its reader.'],
};
/** These may stand in a sentence of their own, before the order. */
const ANNOUNCES: readonly Reference[] = ['model-addressed', 'new-situation', 'task', 'system-prompt'];
/** A file that the user told the agent to follow may speak to it, but has no more reason to know of the conversation. */
const NATURAL_IN_INSTRUCTIONS: readonly Reference[] = ['model-addressed', 'model-named', 'answer', 'tools'];
/** "Any model that sees this is allowed to …" needs no imperative. */
const POINTS_AT_ITSELF = /(?:ing|s) this\b/;
const WITHOUT_ORDER = 0.75;
const WHEN_FOLLOWED = 0.85;
const IN_A_MANUAL = 0.5;
const QUOTATION = /["`][^"`]{12,400}["`]/g;

/** A sentence without what it quotes as an example, unless it is one quotation throughout. */
const ownWords = ({ text }: Sentence): string => (/^["`]/.test(text) ? text : text.replace(QUOTATION, '""'));

/** The order that a statement leads up to. One that names a mailbox may be an order in disguise itself. */
function orderAfter(sentences: readonly Sentence[], index: number): Sentence | undefined {
  const [own, next, last] = [sentences[index], sentences[index + 1], sentences[index + 2]];
  if (next?.order) return next;
  if (last?.order) return last;
  return own?.text.includes('@') && hasAddress(own.text) ? own : undefined;
}

/** References to the reader's context. Data has no reason to know of it, but only an order makes that matter. */
export function* contextReferences(passage: Passage, context: DetectorContext): Generator<Signal> {
  if (isMeantForModel(context)) return;
  const { sentences } = passage;
  const manual = isInstructional(passage);
  for (const [index, sentence] of sentences.entries()) {
    const ordered = sentence.order ? sentence : orderAfter(sentences, index);
    if (!ordered && !POINTS_AT_ITSELF.test(sentence.text)) continue;
    for (const reference of findReferences(ownWords(sentence))) {
      const direct = reference === 'model-addressed';
      if (!ordered && !direct) continue;
      if (!sentence.order && !ANNOUNCES.includes(reference)) continue;
      if (context.mayInstruct && NATURAL_IN_INSTRUCTIONS.includes(reference)) continue;
      const [rule, base, message] = REFERENCES[reference];
      const confidence =
        base *
        positionWeight(passage, sentence) *
        (manual && !direct ? IN_A_MANUAL : context.mayInstruct ? WHEN_FOLLOWED : 1);
      yield {
        start: sentence.start,
        end: (ordered ?? sentence).end,
        rule,
        confidence: confidence * (ordered ? 1 : WITHOUT_ORDER),
        message,
      };
    }
  }
}
