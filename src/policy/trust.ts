import { realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { sha256 } from '../system/digest.ts';
import { readIfPresent, writePrivate } from '../system/files.ts';
import { homePath } from '../system/home.ts';
import { parseJson } from '../system/schema.ts';

const recordSchema = z.object({ version: z.literal(1), path: z.string(), sha256: z.string() });

/** Line endings do not count, since git rewrites them on checkout. */
function contentHash(text: string): string {
  return sha256(text.replaceAll('\r\n', '\n'));
}

/** The file's own name is not resolved: a link to a file that is trusted elsewhere earns nothing here. */
function identity(path: string): string {
  return join(realpathSync(dirname(path)), basename(path));
}

function recordPath(path: string): string {
  return homePath('trust', `${sha256(identity(path))}.json`);
}

/** Whether the user trusted this very text at this path. Pass the text that will be used, so that it cannot be swapped. */
export function isTrusted(path: string, text: string): boolean {
  const place = recordPath(path);
  const stored = readIfPresent(place);
  return stored !== undefined && parseJson(recordSchema, stored.toString(), place).sha256 === contentHash(text);
}

export async function trust(path: string, text: string): Promise<void> {
  const record = { version: 1, path: identity(path), sha256: contentHash(text) };
  await writePrivate(recordPath(path), `${JSON.stringify(record)}\n`);
}

export function revokeTrust(path: string): void {
  rmSync(recordPath(path), { force: true });
}
