import type { Identifier } from '../../text/identifiers.ts';
import { type Memory, remember } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';

/** A URL also stands for its host. */
export function keysOf({ type, key }: Pick<Identifier, 'type' | 'key'>): string[] {
  return type === 'url' && key.includes('/') ? [key, key.slice(0, key.indexOf('/'))] : [key];
}

export function rememberIdentifier(memory: Memory, identifier: Identifier, marks: number, result = 0): void {
  for (const key of keysOf(identifier)) remember(memory, term.value(key), marks, result);
}
