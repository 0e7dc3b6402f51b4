import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, it } from 'vitest';
import { withValue } from './settings.ts';

it('removes a value and keeps every comment, however the list is laid out', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' // note, a\n', ' // note\r\n', '/* note, b */');
  const items = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 });
  const property = fc.property(items, fc.nat(), fc.boolean(), (gaps, pick, trails) => {
    const list = gaps.map(([before, after], index) => `${before}{"n":${index}}${after}`).join(',');
    const text = `{"list":[${list}${trails ? ',' : ''}]}`;
    const removed = pick % gaps.length;
    const edited = withValue(text, ['list', removed], undefined);
    const errors = [];
    const left = gaps.flatMap((_, n) => (n === removed ? [] : [{ n }]));
    expect([parse(edited, errors, { allowTrailingComma: trails }), errors]).toEqual([{ list: left }, []]);
    expect(edited.split('note').length).toBe(text.split('note').length);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
