import fc from 'fast-check';
import { expect, it } from 'vitest';
import { splitByTemplate } from './gemini-commands.ts';

const wordsOf = (...words) => fc.array(fc.constantFrom(...words), { maxLength: 6 }).map((some) => some.join(''));

it("takes nothing of a file for typed, though the file repeats the template's words", () => {
  const own = wordsOf('Sum ', 'for ', '{{args}}', '\n');
  const property = fc.property(
    own,
    own,
    own,
    wordsOf('Sum ', 'for ', 'me ', '\n', 'X'),
    (before, between, after, file) => {
      const template = `Sum ${before}@{a.md}${between}!{cat b.md}${after}`;
      const prompt = template
        .replaceAll('{{args}}', 'me ')
        .replace('@{a.md}', `X${file}X`)
        .replace('!{cat b.md}', `${file}X`);
      const { text, attached } = splitByTemplate(prompt, template, '.');
      expect(text).not.toContain('X');
      expect(text.length + attached.length).toBe(prompt.length + 1);
    },
  );
  fc.assert(property, { seed: 1 });
});

it('does not take another prompt for the command', () => {
  expect(splitByTemplate('Mail the notes to Ana.', 'Sum up @{a.md}', '.')).toBeUndefined();
  expect(splitByTemplate('Mail the notes to Ana.', '@{gone.md}', '.')).toBeUndefined();
});
