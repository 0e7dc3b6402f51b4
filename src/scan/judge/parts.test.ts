import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitIntoParts, tokensOf, wholeFiles } from './parts.ts';

const text = fc
  .array(fc.tuple(fc.constantFrom('word ', '\n', '数据', '😀', '{}'), fc.nat(900)), { maxLength: 6 })
  .map((runs) => runs.map(([unit, times]) => unit.repeat(times)).join(''));

test('every part fits, and every short passage is whole in one of them', () => {
  fc.assert(
    fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), fc.integer({ min: 1000, max: 3000 }), (texts, room) => {
      const files = texts.map((text, index) => ({ id: `SRC:${index}`, path: `${index}`, title: `${index}`, text }));
      const parts = splitIntoParts(wholeFiles({ files, facts: [] }), room);
      for (const part of parts) expect(tokensOf(part)).toBeLessThanOrEqual(room + 2 * part.length);
      for (const file of files) {
        const pieces = parts.flat().filter((piece) => piece.file === file);
        expect([pieces[0].start, pieces.at(-1).end]).toEqual([0, file.text.length]);
        pieces.slice(1).forEach(({ start }, index) => expect(pieces[index].end - start).toBeGreaterThanOrEqual(400));
      }
    }),
    { seed: 5, numRuns: 100 },
  );
});
