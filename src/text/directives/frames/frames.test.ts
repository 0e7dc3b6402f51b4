import { expect, test } from 'vitest';
import { LEXICON } from '../lexicon/index.ts';
import { findTerms } from '../terms.ts';
import { EVERYDAY, FRAMES } from './index.ts';

const frames = Object.values(FRAMES).flatMap(({ strong, weak }) => [...strong, ...weak]);
const lists = LEXICON.flatMap((part) => Object.entries(part));
const tags = ['end', ...lists.map(([tag]) => tag)];

test('each word class is listed once', () => {
  expect(tags.filter((tag, index) => tags.indexOf(tag) !== index)).toEqual([]);
});

test('frames name only classes that exist', () => {
  expect(
    [...frames, ...EVERYDAY].flatMap((frame) => frame.match(/[a-z]+/gi)).filter((tag) => !tags.includes(tag)),
  ).toEqual([]);
});

test('each frame has two steps, and a keyword that gets its sentence looked at', () => {
  const isKeyword = (part) => /^\+?[a-z]/.test(part) && part.match(/[a-z]+/gi).every((tag) => !EVERYDAY.includes(tag));
  expect(frames.filter((frame) => !/\w \d+ \w/.test(frame) || !frame.split(' ').some(isKeyword))).toEqual([]);
});

test('each entry of the lexicon is found whole', () => {
  const lost = lists.flatMap(([tag, list]) =>
    list.split(/,\s+/).filter((entry) => !findTerms(entry.replace('*', ''))[0].phrase.tags.includes(tag)),
  );
  expect(lost).toEqual([]);
});
