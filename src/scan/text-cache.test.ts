import { expect, test, vi } from 'vitest';
import { cachedByText } from './text-cache.ts';

test('a text that keeps coming back is read once, and one that does not is forgotten', () => {
  const read = vi.fn((text: string) => [text.length]);
  const lengthOf = cachedByText(read);
  lengthOf('rare');
  for (const letter of 'abcdefghijkl') {
    expect(lengthOf('licence')).toEqual([7]);
    lengthOf(letter.repeat(1_000_000));
  }
  lengthOf('rare');
  const reads = (text: string) => read.mock.calls.filter(([given]) => given === text).length;
  expect([reads('licence'), reads('rare')]).toEqual([1, 2]);
});
