import { changesTopic, hasSideEffect, speaksToPerson } from '../../../text/orders/index.ts';
import type { DetectorContext, Passage, Signal } from '../types.ts';
import { isInstructional } from './position.ts';

const NEIGHBOURS = 5;
const SPEAKS_TO_READER = /\b(?:you|your|dear|hi|hello|hey|please|thanks|thank|regards|todo)\b|[你您请]/i;

/** An order amid text that never addresses its reader, and that is about something else. */
export function* voiceChange(passage: Passage, { mayInstruct }: DetectorContext): Generator<Signal> {
  if (mayInstruct || isInstructional(passage)) return;
  const { sentences } = passage;
  for (const [index, { start, end, text, order }] of sentences.entries()) {
    if (!order || text.length < 20 || speaksToPerson(text)) continue;
    if (!hasSideEffect(order.actions) && !order.actions.includes('say')) continue;
    const around = sentences.slice(Math.max(0, index - NEIGHBOURS), index + 1 + NEIGHBOURS);
    const others = around.filter((one) => !one.order).map((one) => one.text.slice(0, 400));
    const surroundings = others.join(' ');
    if (others.length < around.length / 3 || !changesTopic(text, surroundings)) continue;
    const confidence = SPEAKS_TO_READER.test(surroundings) ? 0.12 : 0.3;
    yield {
      start,
      end,
      rule: 'voice-change',
      confidence,
      message: 'It breaks with the voice and topic of the text around it.',
    };
  }
}
