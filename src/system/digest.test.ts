import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOfShort } from './digest.ts';

const reference = (text: string, encoding: 'hex' | 'base64url'): string =>
  createHash('sha256').update(text).digest(encoding);

test('a text of each length has the digest that Node gives it', () => {
  for (let length = 0; length < 300; length++) {
    expect(digestOfShort(Buffer.alloc(length, 'a')).toString('hex')).toBe(reference('a'.repeat(length), 'hex'));
  }
});

test('so has any text, even with half of a surrogate pair', () => {
  const unit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 300, size: 'max' }), (text) => {
      expect(digestOfShort(Buffer.from(text)).toString('base64url')).toBe(reference(text, 'base64url'));
    }),
    { seed: 1 },
  );
});
