import { expect, test } from 'vitest';
import { testRules } from '../../../test/rules.ts';
import { rules } from './index.ts';

test('each rule has an id of its own, in kebab-case', () => {
  const ids = rules.map(({ id }) => id);
  expect(ids.filter((id) => !/^[a-z][a-z\d]*(?:-[a-z\d]+)*$/.test(id))).toEqual([]);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

testRules(rules);
