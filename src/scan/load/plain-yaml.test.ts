import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readPlainYaml } from './plain-yaml.ts';

test('usual frontmatter is read', () => {
  const yaml = `name: notes\ndescription: "Sorts notes: fast"\nversion: 1.2.0\ntags: [a, "b c"]\n\nmetadata:\n  always: true\n  bins:\n  - jq\n`;
  expect(readPlainYaml(yaml)).toEqual(parse(yaml));
});

const marks = Array.from(`:#-,[]{}"'\\&*!|>%@? \t\r\u0085\u00a0\u2028\u3000\ufeff中é`);
const plain = fc.constantFrom('a', 'b c', 'true', '"q"', "'q'", '[a, b]', '["a", true]', '1.0.0', 'https://a.invalid');
const piece = fc.oneof(plain, fc.constantFrom(...marks, ': ', ' #', 'Null', 'TRUE', '1', '1.0', '.inf', '~', '---'));
const value = fc.oneof(
  { arbitrary: plain, weight: 3 },
  fc.constant(''),
  fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join('')),
);
const start = fc.oneof(
  { arbitrary: fc.constantFrom('a: ', 'b: ', '- ', 'a:\n  b: ', 'b:\n- ', 'a:\n  - '), weight: 8 },
  fc.constantFrom('', 'a:', '-', 'null: ', 'constructor: ', '__proto__: ', '<<: '),
);
const line = fc.tuple(fc.constantFrom('', '', '', '', ' ', '  ', '    '), start, value).map((parts) => parts.join(''));

test('whatever it reads, the full parser reads in the same way', () => {
  fc.assert(
    fc.property(fc.array(line, { minLength: 1, maxLength: 4 }), (lines) => {
      const yaml = `${lines.join('\n')}\n`;
      const read = readPlainYaml(yaml);
      if (read) expect(JSON.stringify(read)).toBe(JSON.stringify(parse(yaml, { uniqueKeys: false }) ?? {}));
    }),
    { numRuns: 20_000 },
  );
});
