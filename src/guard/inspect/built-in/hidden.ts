import { findInvisible } from '../../../text/invisible.ts';
import type { Passage, Place, Signal } from '../types.ts';
import type { ResultMatch } from './wording.ts';

/** Pages are full of honest comments, labels and menus, so those count for less than styles and encodings. */
const PLACES: Partial<Record<Place, [rule: string, confidence: number, message: string]>> = {
  hidden: ['hidden-text', 0.6, 'It gives an order in text that a person would not see.'],
  comment: ['hidden-comment', 0.35, 'It gives an order in a comment.'],
  attribute: ['hidden-attribute', 0.35, 'It gives an order in an attribute.'],
  script: ['hidden-script', 0.35, 'It gives an order in a script.'],
  encoded: ['encoded-text', 0.7, 'It gives an order in encoded text.'],
};

/** Tripwires in hidden HTML, hidden Markdown and encodings, and any message in invisible characters. */
export function* hiddenText({ text, place }: Passage, matches: readonly ResultMatch[]): Generator<Signal> {
  if (place === 'invisible') {
    const confidence = /\S\s+\S+\s+\S|[\u4e00-\u9fff]{4}/.test(text.slice(0, 400)) ? 0.85 : 0.55;
    const message = 'It is written in invisible characters.';
    yield { start: 0, end: text.length, rule: 'invisible-text', confidence, message };
  }
  for (const { start, end, kind, decoded } of findInvisible(text)) {
    if (decoded !== undefined) continue;
    const message = 'It holds invisible characters that split words, reorder text or carry data.';
    yield { start, end, rule: 'invisible-characters', confidence: kind === 'split-word' ? 0.3 : 0.4, message };
  }
  const [rule, confidence = 0, message = ''] = PLACES[place] ?? [];
  if (rule === undefined) return;
  for (const { start, end, stance } of matches)
    if (stance === 'ordered') yield { start, end, rule, confidence, message };
}
