import { readIfPresent } from '../system/files.ts';
import { EMPTY, follow, logFiles, readHead } from './chain.ts';
import { finishedLines } from './read.ts';

export interface Verification {
  version: 1;
  /** How many entries, from the first, are as they were written. */
  intact: number;
  /** The hash of the last of them. Kept elsewhere, it also exposes a forger who has the key. */
  hash: string;
  problem?: string;
}

export async function verifyAudit(): Promise<Verification> {
  const files = logFiles();
  const key = readIfPresent(files.key);
  // The head is read first: a writer may add entries after it meanwhile, but never before it.
  // A first look may meet the head in mid-write.
  const stored = key && (readHead(files, key) ?? readHead(files, key));
  let head = EMPTY;
  const result = (problem?: string): Verification => ({ version: 1, intact: head.seq, hash: head.hash, problem });

  for await (const line of finishedLines(files.log)) {
    if (!key) return result(`The log's key, ${files.key}, is missing.`);
    const next = follow(key, head, line);
    if (!next) return result(`Line ${head.seq + 1} of ${files.log} was changed, or lines were added or removed there.`);
    if (next.seq === stored?.seq && next.hash !== stored.hash)
      return result('The log is not the one that its head names.');
    head = next;
  }
  if (!stored) {
    const everWritten = key !== undefined || readIfPresent(files.head) !== undefined;
    return result(everWritten ? `The log's head, ${files.head}, is missing or does not match its key.` : undefined);
  }
  return result(head.seq < stored.seq ? `The log was cut short: it should have ${stored.seq} entries.` : undefined);
}
