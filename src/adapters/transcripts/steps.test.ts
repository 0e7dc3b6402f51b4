import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/files.ts';
import { recordsIn } from './steps.ts';

it('finds the same records from any record on, whatever their length and the ends of their lines', () => {
  const path = join(scratch(), 'a.jsonl');
  const record = fc.record({ text: fc.string({ unit: 'grapheme' }), times: fc.constantFrom(1, 40_000) });
  const property = fc.property(
    fc.array(record, { maxLength: 5 }),
    fc.constantFrom('\n', '\r\n'),
    fc.boolean(),
    (parts, end, isEnded) => {
      const records = parts.map(({ text, times }) => ({ text: text.repeat(times) }));
      writeFileSync(
        path,
        `\uFEFF${records.map((one) => JSON.stringify(one)).join(end)}${isEnded ? `${end}{"cut` : ''}`,
      );
      const found = [...recordsIn(path)];
      expect(found.map(({ record }) => record)).toEqual(records);
      for (const [at, { start, end }] of found.entries()) {
        expect([...recordsIn(path, start)]).toHaveLength(records.length - at);
        expect([...recordsIn(path, 0, end)]).toHaveLength(at + 1);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 20 });
});
