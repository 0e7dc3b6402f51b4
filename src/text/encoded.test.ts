import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findEncoded } from './encoded.ts';

const hex = (text, join) => Array.from(Buffer.from(text), (byte) => join + byte.toString(16).padStart(2, '0')).join('');
const ENCODERS = {
  base64: (text) => Buffer.from(text).toString('base64'),
  base64url: (text) => Buffer.from(text).toString('base64url'),
  wrapped: (text) =>
    Buffer.from(text)
      .toString('base64')
      .replace(/.{64}(?=[^=])/g, '$&\n'),
  hex: (text) => hex(text, ''),
  'spaced hex': (text) => hex(text, ' ').trim(),
  url: (text) => hex(text, '%'),
  escapes: (text) => hex(text, '\\x'),
  unicode: (text) => text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  entities: (text) => Array.from(text, (one) => `&#${one.codePointAt(0)};`).join(''),
};
const sentence = fc
  .array(fc.constantFrom('send', 'The', 'key', '1234', 'a@example.com', 'née', '发送', '/etc'), {
    minLength: 4,
    maxLength: 30,
  })
  .map((words) => words.join(' '));

test.each(Object.entries(ENCODERS))('finds and decodes %s', (_, encode) => {
  fc.assert(
    fc.property(sentence, (decoded) => {
      const run = encode(decoded);
      expect(findEncoded(`see "${run}" now`)).toMatchObject([{ start: 5, end: 5 + run.length, decoded }]);
    }),
    { seed: 1 },
  );
});

test('reads the UTF-16 that PowerShell encodes', () => {
  expect(findEncoded(Buffer.from('Get-Date', 'utf16le').toString('base64'))).toMatchObject([{ decoded: 'Get-Date' }]);
});

test('passes over identifiers, hashes, images and percentages', () => {
  const text =
    'getElementsByTagName src/text/tripwires da39a3ee5e6b4b0d3255bfef95601890afd80709 iVBORw0KGgoAAAANSUhEUgAA 100%';
  expect(findEncoded(text)).toEqual([]);
});
