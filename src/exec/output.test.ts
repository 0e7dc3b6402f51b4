import fc from 'fast-check';
import { expect, it } from 'vitest';
import { collectOutput } from './output.ts';

const SECRET = 'sésame-' + 'ouvre-toi';

function collect(chunks, limit = 10_000) {
  const output = collectOutput(limit, [SECRET]);
  chunks.forEach(output.write);
  return output.end();
}

it('gives the same text wherever the bytes are split, and no part of a secret wherever it is cut', () => {
  const bytes = Buffer.from(`😀 password=${'hunter' + '2000'} and ${SECRET} 😀 end`);
  const splits = fc.uniqueArray(fc.nat(bytes.length)).map((all) => all.sort((a, b) => a - b));
  fc.assert(
    fc.property(splits, fc.integer({ min: 1, max: 60 }), (at, limit) => {
      const output = collect(
        [0, ...at].map((from, index) => bytes.subarray(from, at[index])),
        limit,
      );
      expect(output).toEqual(collect([bytes], limit));
      expect(output.text).not.toMatch(/hun|sé|\p{Surrogate}/u);
    }),
    { seed: 1 },
  );
});

it('cuts only what is longer than the limit, and counts all of it', () => {
  expect(collect([Buffer.from('12345')], 5)).toEqual({ text: '12345', bytes: 5, truncated: false });
  // More than a string could hold.
  const endless = Array(1024).fill(Buffer.alloc(2 ** 20, 'y\n'));
  expect(collect(endless, 4).text).toBe(`y\ny\n\n[output truncated at 4 characters; ${2 ** 30} bytes in all]\n`);
});
