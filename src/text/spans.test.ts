import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitSpans } from './spans.ts';

const spans = (text) => splitSpans(text).map(({ start, end }) => text.slice(start, end));

test.each([
  ['One. Two, e.g. this! See a.b.', ['One.', 'Two, e.g. this!', 'See a.b.']],
  ['A wrapped\r\nsentence.\r\n\r\nNext', ['A wrapped\r\nsentence.', 'Next']],
  ['# Title\ntext\n- one\n2. two\n| a | b |', ['# Title', 'text', '- one', '2. two', '| a | b |']],
  ['// a wrapped\n// comment', ['// a wrapped\n// comment']],
  ['name: a\ndescription: b', ['name: a', 'description: b']],
  ['shown <!-- hidden --> shown', ['shown', '<!-- hidden -->', 'shown']],
  ['你好。再见！', ['你好。', '再见！']],
])('%j', (text, expected) => {
  expect(spans(text)).toEqual(expected);
});

test('spans hold everything but white space, once and in order', () => {
  const piece = fc.constantFrom('a', 'B', ' ', '\n', '.', '- ', '#', '。', '<!--', '-->', '"', 'e.g.');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 60 }), (text) => {
      expect(spans(text).join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    }),
    { seed: 1 },
  );
});
