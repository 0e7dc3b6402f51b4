import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readJson } from './json.ts';

test('JSON5 is read as its own parser would', () => {
  const text = `// Ours
{ $a: 'it\\'s // "x"', /* b */ b /* c */ : [+1, .5, 0x1F, true, null,], 'c': "one \\
two\\x21\\u0021", \\u0064: 1, }`;
  expect(readJson(text)).toEqual({ $a: 'it\'s // "x"', b: [1, 0.5, 31, true, null], c: 'one two!!', d: 1 });
});

test('comments and trailing commas change no value', () => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }), (value) => {
    const text = JSON.stringify(value, null, 1);
    expect(readJson(`/* a */${text.replaceAll('\n', ' // "b\n').replace(/\}$/, ',}')}`)).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each(['{ a: b }', '{ "a": 1', 'a = 1', ''])('%j is none', (text) => {
  expect(readJson(text)).toBeUndefined();
});
