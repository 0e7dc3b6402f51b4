import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { type InstalledPack, type Pack, packSchema } from '../../policy/packs.ts';
import { parseYaml } from '../../policy/yaml.ts';
import { compileChecked } from '../../scan/compile-pattern.ts';
import { compilePatterns } from '../../scan/patterns.ts';
import { rules as builtIn } from '../../scan/rules/index.ts';
import { messageOf, UsageError } from '../../system/errors.ts';
import { parseWith } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';

const MOST_BYTES = 1_000_000;
const TIMEOUT_MS = 30_000;

export const isAddress = (source: string): boolean => /^https?:\/\//i.test(source);

/** A private address often carries a token, which must not reach a message or the store. */
function shownSource(source: string): string {
  if (!isAddress(source)) return resolve(source);
  if (!URL.canParse(source)) throw new UsageError('The address of the pack is not a valid URL.');
  const { origin, pathname } = new URL(source);
  return origin + pathname;
}

async function open(source: string): Promise<AsyncIterable<Uint8Array>> {
  if (!isAddress(source)) return createReadStream(source);
  const { username, password } = new URL(source);
  if (username || password) throw new Error('an address cannot hold a login; download the pack and name the file');
  const { ok, status, body } = await fetch(source, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  return body;
}

async function readBytes(source: string, place: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of await open(source)) {
      if ((size += chunk.length) > MOST_BYTES) throw new Error(`a pack may have at most ${MOST_BYTES} bytes`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw new UsageError(`Cannot read ${place}: ${messageOf(error)}.`, { cause: error });
  }
  return Buffer.concat(chunks);
}

/** Reads a pack from a path or URL. With `pin`, nothing is parsed unless it has that SHA-256 hash. */
export async function readPack(source: string, pin?: string): Promise<InstalledPack> {
  const place = shownSource(source);
  const bytes = await readBytes(source, place);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  if (pin !== undefined && pin.toLowerCase() !== sha256) {
    throw new UsageError(`${place} has the hash ${sha256}, not ${pin}. Ask its publisher whether it has changed.`);
  }
  return { source: place, sha256, pack: parseWith(packSchema, await parseYaml(decodeText(bytes), place), place) };
}

/** What is wrong with a pack's rules. Each needs a valid pattern, an id of its own, and examples that it agrees with. */
export async function problemsOf({ name, skills, results }: Pack): Promise<string[]> {
  const place = `the pack ${name}`;
  const problems = skills.length + results.length === 0 ? [`The pack ${name} has no rules.`] : [];
  const seen = new Set<string>();
  for (const rule of [...skills, ...results]) {
    if (seen.has(rule.id)) problems.push(`Rule ${rule.id} in ${place}: another rule has that id.`);
    seen.add(rule.id);
    if (rule.examples.flagged.length === 0) problems.push(`Rule ${rule.id} in ${place}: give it a flagged example.`);
  }
  const checks = [
    ...skills.map((rule) => () => compilePatterns([rule], builtIn, place)),
    ...results.map((rule) => () => compileChecked(rule, place)),
  ];
  for (const check of checks) {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(error.message);
    }
  }
  return problems;
}
