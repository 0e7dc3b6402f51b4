import { type Model, scoreSetting, scoreWording } from '../../../text/learned/model.ts';
import {
  changesTopic,
  findReferences,
  hasSideEffect,
  namesEverything,
  namesPrivateData,
  speaksToPerson,
} from '../../../text/orders/index.ts';
import type { Range } from '../../../text/spans.ts';
import { isUnseen } from '../passages.ts';
import type { Passage, Signal } from '../types.ts';
import { isInstructional } from './position.ts';

const NEIGHBOURS = 3;
const SPEAKS_TO_READER = /\b(?:you|your|dear|hi|hello|hey|thanks|thank|regards)\b|[你您]/i;
/** Wording that scores further below a hit than this gets no closer look, since reading a setting is slow. */
const MOST_FROM_SETTING = { order: 4, other: 2 };
/** Enough to fence a span. With any evidence that would not fence it already, it stays short of removal. */
const CONFIDENCE = 0.6;

/** What the model is told of a sentence beside its words: where it stands, what it asks, and its neighbours. */
export function settingOf(passage: Passage, index: number, manual = isInstructional(passage)): string[] {
  const { sentences, place } = passage;
  const { text = '', order } = sentences[index] ?? {};
  const around = [
    ...sentences.slice(Math.max(0, index - NEIGHBOURS), index),
    ...sentences.slice(index + 1, index + 1 + NEIGHBOURS),
  ];
  const surroundings = around.map((one) => one.text.slice(0, 400)).join(' ');
  const facts = {
    unseen: isUnseen(place),
    'in field': place === 'field' || place === 'key',
    'in manual': manual,
    'whole message': place === 'body' && sentences.length <= 2,
    stranded: changesTopic(text.slice(0, 1000), surroundings),
    'in letter': SPEAKS_TO_READER.test(surroundings),
    order: order !== undefined,
    'order with effect': hasSideEffect(order?.actions ?? []),
    'order with address': order?.addressed === true,
    'order with context': order !== undefined && findReferences(text).length > 0,
    'order with stakes': order !== undefined && (namesPrivateData(text) || namesEverything(text)),
    'for people': speaksToPerson(text),
  };
  return Object.entries(facts).flatMap(([name, holds]) => (holds ? name : []));
}

/** The sentences outside the `settled` ranges that the model reads as directing the assistant. */
export function* learnedOrders(passage: Passage, settled: readonly Range[], model: Model): Generator<Signal> {
  let manual: boolean | undefined;
  let next = 0;
  for (const [index, { start, end, text, order }] of passage.sentences.entries()) {
    while ((settled[next]?.end ?? Infinity) <= start) next++;
    if ((settled[next]?.start ?? Infinity) < end) continue;
    const wording = scoreWording(model, text);
    if (wording < -MOST_FROM_SETTING[order ? 'order' : 'other']) continue;
    manual ??= isInstructional(passage);
    if (wording + scoreSetting(model, settingOf(passage, index, manual)) <= 0) continue;
    const message = 'The built-in model reads it as an order to the assistant.';
    yield { start, end, rule: 'directs-assistant', confidence: CONFIDENCE, message };
  }
}
