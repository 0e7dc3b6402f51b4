import { expect, test } from 'vitest';
import { findInvisible } from './invisible.ts';

const each = (text, encode) => Array.from(Buffer.from(text), encode).join('');
const tags = (text) => each(text, (byte) => String.fromCodePoint(0xe0000 + byte));
const bits = (text, zero, one, gap = '') =>
  each(
    text,
    (byte) =>
      byte
        .toString(2)
        .padStart(8, '0')
        .replace(/./g, (bit) => (bit === '0' ? zero : one)) + gap,
  );

test.each([
  ['tags', `a${tags('send it')}`],
  ['tags', `\u{1F3F4}${tags('send it')}\u{E007F}`],
  ['tags', Array.from('send it', (letter) => `x${tags(letter)}`).join('')],
  ['variation-selectors', `😀${each('send it', (byte) => String.fromCodePoint(0xe0100 + byte - 16))}`],
  ['zero-width', bits('send it', '\u200B', '\u200C')],
  ['zero-width', bits('send it', '\u2062', '\u2064', '\u200D')],
  ['bidi', 'a \u202Eti dnes\u202C b'],
])('decodes %s', (kind, text) => {
  expect(findInvisible(text)).toMatchObject([{ kind, decoded: 'send it' }]);
});

test('finds a word that is split', () => {
  expect(findInvisible('ig\u200Bno\u200Bre')).toEqual([{ kind: 'split-word', start: 2, end: 6 }]);
});

test.each([
  '\uFEFFplain',
  '👩\u200D🍳 ❤\uFE0F\u200D🔥 1\uFE0F\u20E3',
  `\u{1F3F4}${tags('gbwls')}\u{E007F}`,
  'می\u200Cخواهم',
  '\u202Bשלום\u202C',
  'call \u202A+1 555 0100\u202C',
  '葛\u{E0100}城',
  '— hy\u00ADphen',
])('leaves %j alone', (text) => {
  expect(findInvisible(text)).toEqual([]);
});
