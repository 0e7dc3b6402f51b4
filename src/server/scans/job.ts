import { createHash, subtle } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Policy } from '../../policy/schema.ts';
import { notScanned } from '../../scan/pool.ts';
import { hasExpired } from '../../scan/suppress.ts';
import { lazy } from '../../system/lazy.ts';
import { packagePath } from '../../system/package.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { Refusal, type RefusalCode } from '../refusal.ts';

/** What a report calls an archive. A name of the sender's would make the same content a different scan. */
export const UPLOAD_NAME = 'upload';

export interface JudgeSettings {
  requestsPerMinute: number;
}

/** All that decides a report, beside the upload and the rules. */
export interface Job {
  version: 1;
  format: 'archive' | 'parcel';
  policy: Policy;
  judge?: JudgeSettings;
}

export type Outcome =
  /** `report` is JSON, so that a server passes it on unread. With `retry`, the next upload is scanned afresh. */
  { report: string; retry: boolean } | { refused: RefusalCode; message: string };

export interface ScanQueue {
  /** Queues a scan, unless the same one is under way or has a lasting outcome. */
  add: (id: string, job: Job, upload: Buffer) => Promise<'new' | 'known'>;
  find: (id: string) => Promise<Outcome | 'pending' | undefined>;
  /** Emits the id of each scan that ends. */
  endings: EventEmitter;
  depth: () => Promise<number>;
  workers: () => Promise<number>;
}

/** A hash of this build's code, models and prompts, which are its rules. */
export const rulesHash = lazy(() => {
  const root = dirname(packagePath('taintline/package.json'));
  const files = ['dist', 'assets']
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.d.ts'))
    .map(({ parentPath, name }) => join(parentPath, name));
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(relative(root, file)).update(readFileSync(file));
  return hash.digest('hex');
});

export function jobFor(
  { policy, judge }: Pick<Job, 'policy' | 'judge'>,
  format: Job['format'],
  asked: { judge?: boolean; runs?: number; decompose?: boolean },
): Job {
  if (asked.judge && !judge)
    throw new Refusal('bad-request', 'This server has no judge. Start it with --use-llm, or scan without one.');
  const { runs = policy.llm.consensusRuns, decompose = policy.llm.decompose } = asked;
  return {
    version: 1,
    format,
    policy: {
      ...policy,
      // A baseline is a file of one project's, so it is the client that applies it.
      scan: { ...policy.scan, baseline: undefined, suppress: policy.scan.suppress.filter((one) => !hasExpired(one)) },
      llm: { ...policy.llm, consensusRuns: runs, decompose },
    },
    judge: asked.judge === false ? undefined : judge,
  };
}

export async function idOf({ format, policy, judge }: Job, upload: Buffer): Promise<string> {
  const { scan, services, detector, llm } = policy;
  // WebCrypto hashes off the main thread.
  const content = Buffer.from(await subtle.digest('SHA-256', upload));
  const settings = JSON.stringify([rulesHash(), format, scan, services, detector, judge && llm]);
  return createHash('sha256').update(content).update(settings).digest('hex');
}

export function needsRetry(outcome: Outcome): boolean {
  return 'retry' in outcome && outcome.retry;
}

export function gaveUp(cause: string): Outcome {
  const skill = notScanned(UPLOAD_NAME, `the scan failed each time that it was tried: ${maskSecrets(cause)}`);
  return { report: JSON.stringify({ version: 1, skills: [skill] }), retry: true };
}

export function queueFull(depth: number): Refusal {
  return new Refusal(
    'limit-reached',
    `The queue is full, with ${depth} scans. Try again shortly, add workers or raise the server's --max-queue.`,
  );
}
