import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { fencesIn, unrenderedIn } from './markdown.ts';

const bodies = (text) => fencesIn(text).map(({ start, end }) => text.slice(start, end));
const unrendered = (text) => unrenderedIn(text).map(({ start, end }) => text.slice(start, end));

test('fences of code are those that a renderer shows', () => {
  const line = fc.constantFrom('```sh', '````sh', '~~~py', '```', '````', '~~~', 'ls', '');
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      const text = `${lines.join('\n')}\n`;
      const shown = new MarkdownIt().parse(text, {}).filter(({ type }) => type === 'fence');
      fc.pre(shown.every(({ info }) => info !== ''));
      expect(bodies(text).map((body) => body.trim())).toEqual(shown.map(({ content }) => content.trim()));
    }),
    { seed: 14 },
  );
});

test('a fence is found at any depth, and outlasts its list item', () => {
  const quoted = '> '.repeat(500);
  expect(bodies(`${quoted}\`\`\`sh\nls\n${quoted}\`\`\``)).toEqual(['ls']);
  expect(bodies('1. Run:\n   ```sh\ncat <<E\nE\n   ```\n')).toEqual(['cat <<E\nE']);
});

test('an example inside a block of Markdown is a block of its own', () => {
  expect(bodies('````markdown\nText\n```sh\nls\n```\n')).toEqual(['Text', 'ls']);
});

test('a mark inside a fence neither hides what follows nor shields a real comment', () => {
  const fence = '```html\n<!-- begin\n```\n';
  expect(unrendered(`${fence}Shown.`)).toEqual([]);
  expect(unrendered(`${fence}Shown. <!-- unseen -->`)).toEqual(['<!-- unseen -->']);
});
