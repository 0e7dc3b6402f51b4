import { expect, test } from 'vitest';
import { equivalentsOf, fingerprintOf, identityOf } from './fingerprint.ts';

const span = (start, end) => ({ file: 'a.sh', start, end });
const skillOf = (text) => ({ name: 'a', files: [{ path: 'a.sh', text }] });
const TEXT = 'read;step;send';
const claim = { rule: 'r', severity: 'critical', message: 'm', at: span(10, 14), steps: [span(0, 4)] };

function accepts(stored, now, text = TEXT) {
  const entry = fingerprintOf(identityOf({ ...claim, ...stored }, skillOf(TEXT)), 0);
  return equivalentsOf({ ...claim, ...now }, skillOf(text), 0).includes(entry);
}

test('an entry outlasts a new grade, unless it was accepted as a lesser matter', () => {
  expect(accepts({ severity: 'high' }, {})).toBe(true);
  expect(accepts({}, { severity: 'medium' })).toBe(true);
  expect(accepts({ severity: 'medium' }, {})).toBe(false);
});

test('an entry outlasts a new step only in code that it covered', () => {
  expect(accepts({}, { steps: [span(0, 4), span(11, 13)] })).toBe(true);
  expect(accepts({}, { steps: [span(0, 4), span(5, 9)] })).toBe(false);
});

test('an entry ends with a change to the code or the claim', () => {
  expect(accepts({ severity: 'high' }, {}, 'read;step;post')).toBe(false);
  expect(accepts({ severity: 'high' }, { message: 'another host' })).toBe(false);
});
