import { existsSync, readdirSync } from 'node:fs';
import * as z from 'zod/mini';
import { appendAudit } from '../../audit/log.ts';
import type { Policy } from '../../policy/schema.ts';
import { sha256 } from '../../system/digest.ts';
import { UsageError } from '../../system/errors.ts';
import { readIfPresent, withLock, writePrivate } from '../../system/files.ts';
import { homePath } from '../../system/home.ts';
import { isRecord, parseJson } from '../../system/schema.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { type Fields } from './messages.ts';

/** `text` is for the user to compare, with secrets masked. */
const definitionSchema = z.object({ hash: z.string(), text: z.string() });
const pinSchema = z.object({
  tool: z.string(),
  /** `accepted` means that the user has read it, so that it is not inspected again. */
  pinned: z.optional(z.extend(definitionSchema, { accepted: z.boolean() })),
  /** The definition for which the tool is stopped. */
  held: z.optional(z.extend(definitionSchema, { id: z.string(), reasons: z.array(z.string()) })),
});
const fileSchema = z.object({ version: z.literal(1), server: z.string(), pins: z.array(pinSchema) });

export type Pin = z.output<typeof pinSchema>;
export type HeldTool = Pin & Required<Pick<Pin, 'held'>> & { server: string; path: string };

export function digest(...parts: string[]): string {
  return sha256(JSON.stringify(parts));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** The parts of a definition that reach the model or the guard. */
export function wordingOf({ name, title, description, inputSchema, outputSchema, annotations }: Fields): Fields {
  return { name, title, description, inputSchema, outputSchema, annotations };
}

export function definitionOf(tool: Fields): z.output<typeof definitionSchema> {
  const text = JSON.stringify(wordingOf(tool), withSortedKeys, 2);
  return { hash: digest(text), text: maskSecrets(text) };
}

export function pinsPath(server: string): string {
  return homePath('pins', `${digest(server).slice(0, 32)}.json`);
}

export function readPins(path: string): { server: string; pins: Map<string, Pin> } {
  const stored = readIfPresent(path)?.toString();
  const { server, pins } = stored === undefined ? { server: '', pins: [] } : parseJson(fileSchema, stored, path);
  return { server, pins: new Map(pins.map((pin) => [pin.tool, pin])) };
}

export function changePins<T>(path: string, server: string, change: (pins: Map<string, Pin>) => T): Promise<T> {
  return withLock(path, async () => {
    const { pins } = readPins(path);
    const serialise = (): string =>
      JSON.stringify({ version: 1, server: maskSecrets(server), pins: [...pins.values()] });
    const before = serialise();
    const result = change(pins);
    const after = serialise();
    if (after !== before) await writePrivate(path, after);
    return result;
  });
}

/** The tools, of any server, that are stopped until the user accepts them. */
export function heldTools(): HeldTool[] {
  const names = existsSync(homePath('pins')) ? readdirSync(homePath('pins')) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => {
      const path = homePath('pins', name);
      const { server, pins } = readPins(path);
      return [...pins.values()].flatMap(({ held, ...pin }) => (held ? { ...pin, held, server, path } : []));
    });
}

/** Pins the definitions with these ids. An id covers one wording, so it cannot accept a later change unseen. */
export async function acceptTools(ids: readonly string[], policy: Policy): Promise<HeldTool[]> {
  const all = heldTools();
  const chosen = [...new Set(ids)].map((id) => {
    const found = all.find(({ held }) => held.id === id.toLowerCase());
    if (!found) throw new UsageError(`No stopped tool has the id ${id}. \`taintline pins\` lists them.`);
    return found;
  });
  for (const { path, server, tool, held } of chosen) {
    const pinned = { hash: held.hash, text: held.text, accepted: true };
    await changePins(path, server, (pins) => pins.set(tool, { tool, pinned }));
    await appendAudit({ type: 'approval', server, tool, definition: held.hash }, policy.audit);
  }
  return chosen;
}
