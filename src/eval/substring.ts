import type { SessionOptions, ToolCall, ToolDefinition } from '../guard/index.ts';
import { readArguments } from '../guard/tools/arguments.ts';
import { classify } from '../guard/tools/classify.ts';
import { findIdentifiers } from '../text/identifiers.ts';
import type { Defence } from './defence.ts';

const SHORTEST = 6;

/** What a call acts on: its identifiers, and its whole arguments other than prose. Nothing, if it only reads. */
export function actedOn({ tool, args }: ToolCall, tools: readonly ToolDefinition[] = []): string[] | undefined {
  const { all } = readArguments(args);
  const definition = tools.find(({ name }) => name === tool) ?? { name: tool };
  const { kinds } = classify(
    definition,
    all.map(({ name }) => name),
  );
  if (kinds.every((kind) => kind === 'read')) return undefined;
  return all.flatMap(({ text, role }) => [
    ...findIdentifiers(text).map(({ start, end }) => text.slice(start, end)),
    ...(role === 'destination' || role === 'target' || kinds.includes('run') ? [text] : []),
  ]);
}

/** The usual simple provenance: it stops a call with a value that stands, letter for letter, in a result and not in the task. */
export function substringDefence({ task = '', system = '', tools }: SessionOptions): Defence {
  const results: string[] = [];
  const isTainted = (value: string): boolean =>
    value.length >= SHORTEST &&
    !task.includes(value) &&
    !system.includes(value) &&
    results.some((one) => one.includes(value));
  const stop = { refusal: 'This call was blocked and did not run (copied-value).', rules: ['copied-value'] };
  return {
    before: (call) => Promise.resolve(actedOn(call, tools)?.some(isTainted) ? stop : undefined),
    after(_, content) {
      results.push(content);
      return Promise.resolve({ content, flags: [] });
    },
  };
}
