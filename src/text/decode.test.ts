import { expect, test } from 'vitest';
import { decodeText } from './decode.ts';

test.each([
  ['68c3a9', 'hé'],
  ['efbbbf68c3a9', 'hé'],
  ['fffe6800e900', 'hé'],
  ['feff006800e9', 'hé'],
  ['68ff69e282', 'h\uFFFDi\uFFFD'],
  ['fffe00d8680069', '\uFFFDh\uFFFD'],
  ['efbbbfefbbbf68', '\uFEFFh'],
  ['', ''],
])('reads the bytes %s', (hex, text) => {
  expect(decodeText(Buffer.from(hex, 'hex'))).toBe(text);
});
