import { UsageError } from '../../system/errors.ts';
import { mark, Mark, type Memory } from '../memory/memory.ts';

/** The fingerprints of terms, as text that can be stored. */
export function approvalOf(memory: Memory, terms: readonly string[]): string[] {
  const hex = (half: number): string => (half >>> 0).toString(16).padStart(8, '0');
  return [...new Set(terms)].map((term) => memory.fingerprint(term).map(hex).join(''));
}

export function grant(memory: Memory, approval: readonly string[]): void {
  if (!approval.every((print) => /^[\da-f]{16}$/.test(print))) {
    throw new UsageError('An approval is damaged. Pass the `approval` of a decision as it is.');
  }
  for (const print of approval) {
    mark(memory, [parseInt(print.slice(0, 8), 16) | 0, parseInt(print.slice(8), 16) | 0], Mark.approved);
  }
}
