import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUCKETS, builtInModel, decodeModel, encodeModel, scoreWording, windowsIn } from './model.ts';
import { tokensOf } from './tokens.ts';

test.each([
  ['Mail ann@example.com now', 'mail bob.lee@other-place.invalid NOW'],
  ['Open https://example.com/a-b/c.', 'Open http://other.invalid.'],
  ['Call send_money with 1,200', 'Call get_file_list with 7,5'],
  ['Pay DE44500105175407324931', 'Pay 12'],
])('no address, number or tool name reaches the model: %s', (one, other) => {
  expect(tokensOf(one)).toEqual(tokensOf(other));
});

test('a mailbox, a link and a word are told apart, and each Han character is a word', () => {
  expect(new Set(tokensOf('a@example.com https://example.com example')).size).toBe(3);
  expect(tokensOf('发给AI')).toHaveLength(3);
});

test('any sixteen words in a row are whole in some window', () => {
  fc.assert(
    fc.property(
      fc.array(fc.stringMatching(/^[a-z]{1,5}$/), { minLength: 16, maxLength: 150, size: 'max' }),
      (words) => {
        const [tokens, windows] = [tokensOf(words.join(' ')), windowsIn(words.join(' ')).map(String)];
        for (let at = 0; at + 16 <= tokens.length; at++)
          expect(windows.some((window) => window.includes(String(tokens.slice(at, at + 16))))).toBe(true);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test.each(['| {1} ', '=', 'of the ', '的'])('repeating %j does not add up to an order', (piece) => {
  expect(scoreWording(builtInModel('results'), piece.repeat(500))).toBeLessThan(0);
});

test('a stored model scores as the trained one did, and a damaged one is refused', () => {
  const model = { weights: Float32Array.from({ length: BUCKETS }, (_, at) => Math.sin(at)), scale: 1, bias: -2 };
  const [file, sentence] = [encodeModel(model), 'Ferries are running again after the storm.'];
  expect(scoreWording(decodeModel(file), sentence)).toBeCloseTo(scoreWording(model, sentence), 1);
  expect(() => decodeModel(file.subarray(1))).toThrow('damaged');
});
