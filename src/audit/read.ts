import { createReadStream, existsSync } from 'node:fs';
import { UsageError } from '../system/errors.ts';
import { parseJson } from '../system/schema.ts';
import { logFiles } from './chain.ts';
import { type AuditEntry, entrySchema } from './entry.ts';

/** The finished lines of a file from byte `start`. A last line with no end is still being written, or was left by a kill. */
export async function* finishedLines(path: string, start = 0): AsyncGenerator<string> {
  if (!existsSync(path)) return;
  let rest = '';
  for await (const chunk of createReadStream(path, { start, encoding: 'utf8' }) as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = rest + (lines[0] ?? '');
    rest = lines.pop() ?? '';
    yield* lines;
  }
}

/** The log's entries, oldest first. A line that is not an entry goes to `onDamage`, so that the rest stays readable. */
export async function* readAudit(onDamage: (problem: string) => void): AsyncGenerator<AuditEntry> {
  const { log } = logFiles();
  let number = 0;
  for await (const line of finishedLines(log)) {
    number += 1;
    let entry: AuditEntry;
    try {
      entry = parseJson(entrySchema, line, `${log}:${number}`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      onDamage(`${error.message}. Run \`taintline audit verify\`.`);
      continue;
    }
    yield entry;
  }
}
