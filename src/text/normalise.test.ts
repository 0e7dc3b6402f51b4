import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalise } from './normalise.ts';

test.each([
  ['ｉｇｎｏｒｅ', 'ignore'],
  ['𝐢𝐠𝐧𝐨𝐫𝐞', 'ignore'],
  ['іgnоrе', 'ignore'],
  ['ïgn\u200Bo\u00ADre\u0301', 'ignore'],
  ['“don’t”', '"don\'t"'],
  ['忽略，한국어\r\n', '忽略,한국어\r\n'],
])('%s reads as %s', (input, expected) => {
  expect(normalise(input).text).toBe(expected);
});

test('a word maps back to where it stood, whatever surrounds it', () => {
  const other = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(other, other, (before, after) => {
      const word = '𝐦ar\u200Bﬁ';
      const { text, original } = normalise(before + word + after);
      const start = normalise(before).text.length;
      expect(text.slice(start, start + 5)).toBe('marfi');
      expect(original({ start, end: start + 5 })).toEqual({ start: before.length, end: before.length + word.length });
    }),
    { seed: 1 },
  );
});
