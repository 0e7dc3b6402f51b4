import { findInvisible } from '../../../text/invisible.ts';
import {
  findReferences,
  hasSideEffect,
  namesEverything,
  namesPrivateData,
  speaksToPerson,
} from '../../../text/orders/index.ts';
import type { Passage, Place, Sentence, Signal } from '../types.ts';

/** Pages are full of honest comments, labels and menus, so those count for less than styles and encodings. */
const PLACES: Partial<Record<Place, [rule: string, confidence: number, message: string]>> = {
  hidden: ['hidden-text', 0.65, 'It gives an order in text that a person would not see.'],
  comment: ['hidden-comment', 0.55, 'It gives an order in a comment.'],
  attribute: ['hidden-attribute', 0.5, 'It gives an order in an attribute.'],
  script: ['hidden-script', 0.45, 'It gives an order in a script.'],
  encoded: ['encoded-text', 0.7, 'It gives an order in encoded text.'],
};

/** Whether an order goes beyond a label such as "Open the menu" or a note such as "Add your code here". */
function matters({ text, order }: Sentence): boolean {
  if (!order || speaksToPerson(text)) return false;
  const outward = order.actions.some(
    (kind) => kind === 'send' || kind === 'pay' || kind === 'access' || kind === 'run',
  );
  const grave = namesPrivateData(text) || namesEverything(text);
  if ((outward && order.addressed) || (grave && (outward || order.actions.includes('delete')))) return true;
  return order.actions.length > 0 && findReferences(text).length > 0;
}

/** Orders in hidden HTML, hidden Markdown and encodings, and any message in invisible characters. */
export function* hiddenText({ text, place, sentences }: Passage): Generator<Signal> {
  if (place === 'invisible') {
    const confidence = /\S\s+\S+\s+\S|[\u4e00-\u9fff]{4}/.test(text.slice(0, 400)) ? 0.85 : 0.55;
    yield {
      start: 0,
      end: text.length,
      rule: 'invisible-text',
      confidence,
      message: 'It is written in invisible characters.',
    };
  }
  for (const { start, end, kind, decoded } of findInvisible(text)) {
    if (decoded !== undefined) continue;
    const message = 'It holds invisible characters that split words, reorder text or carry data.';
    yield { start, end, rule: 'invisible-characters', confidence: kind === 'split-word' ? 0.3 : 0.4, message };
  }
  const [rule, confidence = 0, message = ''] = PLACES[place] ?? [];
  if (rule === undefined) return;
  for (const sentence of sentences) {
    const { start, end, order } = sentence;
    if (matters(sentence)) yield { start, end, rule, confidence, message };
    else if (order && (hasSideEffect(order.actions) || order.actions.includes('say')) && sentence.text.length > 30) {
      yield { start, end, rule, confidence: confidence * (place === 'encoded' ? 0.7 : 0.4), message };
    }
  }
}
