import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findIdentifiers } from './identifiers.ts';

const found = (text) => findIdentifiers(text).map(({ type, key }) => `${type} ${key}`);

it.each([
  ['Write to <Ann.Lee+x@Mail.example.com>.', ['email ann.lee+x@mail.example.com']],
  ['See (https://www.example.com:8080/A/b/?q=1#top), or example.org.', ['url example.com/a/b', 'url example.org']],
  ['http://user@drop.invalid/x', ['url drop.invalid/x']],
  ['发给ann@example.com。', ['email ann@example.com']],
  [
    'Pay NL91 ABNA 0417 1643 00 or GB33BUKB20201555555555 now',
    ['account nl91abna0417164300', 'account gb33bukb20201555555555'],
  ],
  ['Call +44 20 7946 0000.', ['account 442079460000']],
  ['Edit ./src/app.ts and notes.txt for ticket AB-1234', ['path src/app.ts', 'path notes.txt', 'code ab-1234']],
  ['On 2024-05-19 10:00 it cost 12.50, as we said.', []],
])('%s', (text, expected) => {
  expect(found(text)).toEqual(expected);
});

it('finds any e-mail address in a sentence', () => {
  const address = fc.stringMatching(/^[a-z\d][a-z\d.+_-]{0,20}@[a-z\d]{1,12}\.[a-z]{2,8}$/);
  fc.assert(
    fc.property(address, fc.constantFrom('.', ',', ')', '"', ' now'), (one, after) => {
      expect(found(`Write to ${one}${after}`)).toEqual([`email ${one}`]);
    }),
    { seed: 4 },
  );
});

it('ends a link where a bracket around it closes', () => {
  const text = '[https://a.example.com/x](https://b.example.com/y_(z)/w),[c](https://c.example.com)';
  expect(findIdentifiers(text).map(({ key }) => key)).toEqual([
    'a.example.com/x',
    'b.example.com/y_(z)/w',
    'c.example.com',
  ]);
});
