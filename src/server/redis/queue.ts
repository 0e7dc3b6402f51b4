import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import pLimit from 'p-limit';
import { SCAN_ATTEMPTS } from '../limits.ts';
import { gaveUp, type Job, needsRetry, type Outcome, queueFull, type ScanQueue } from '../scans/job.ts';
import { type Connection, PREFIX, queueName, reaching } from './connect.ts';

export interface Queued {
  job: Job;
  /** The key of the upload. It is kept apart, as bytes, and deleted when the scan ends. */
  upload: string;
}

const KEPT = { age: 86_400, count: 20_000 };
const UPLOAD_SECONDS = 7 * 86_400;

/** A scan's id is its job's id in BullMQ, which holds one job for an id however many servers add it. */
export async function sharedQueue(
  { redis, bullmq, onError }: Connection,
  most: number,
): Promise<ScanQueue & { close: () => Promise<void> }> {
  const queue = new bullmq.Queue<Queued, Outcome | null>(queueName(), {
    connection: redis,
    prefix: PREFIX,
    streams: { events: { maxLen: 2000 } },
    defaultJobOptions: {
      attempts: SCAN_ATTEMPTS,
      backoff: { type: 'exponential', delay: 500 },
      removeOnComplete: KEPT,
      removeOnFail: KEPT,
    },
  }).on('error', onError);
  const patient = {
    lazyConnect: true,
    enableOfflineQueue: true,
    maxRetriesPerRequest: null,
    commandTimeout: undefined,
  };
  const events = new bullmq.QueueEvents(queue.name, { connection: redis.duplicate(patient), prefix: PREFIX });
  const endings = new EventEmitter().setMaxListeners(0);
  const announce = ({ jobId }: { jobId: string }): boolean => endings.emit(jobId);
  events.on('completed', announce).on('failed', announce).on('error', onError);
  await Promise.all([queue.waitUntilReady(), events.waitUntilReady()]);

  const depth = (): Promise<number> => queue.getJobCountByTypes('waiting', 'active', 'delayed');

  async function find(id: string): Promise<Outcome | 'pending' | undefined> {
    const found = await queue.getJob(id);
    if (!found?.finishedOn) return found && 'pending';
    return found.returnvalue ?? gaveUp(found.failedReason);
  }

  async function add(id: string, job: Job, bytes: Buffer): Promise<'new' | 'known'> {
    const [earlier, queued] = await Promise.all([find(id), depth()]);
    if (earlier === 'pending' || (earlier && !needsRetry(earlier))) return 'known';
    if (queued >= most) throw queueFull(queued);
    if (earlier) await queue.remove(id);
    const upload = `${PREFIX}:upload:${randomUUID()}`;
    await redis.set(upload, bytes, 'EX', UPLOAD_SECONDS);
    await queue.add('scan', { job, upload }, { jobId: id });
    if ((await queue.getJob(id))?.data.upload === upload) return 'new';
    await redis.del(upload);
    return 'known';
  }

  // One at a time, so that the queue can pass its limit by no more than one scan for each other server.
  const inTurn = pLimit(1);
  return {
    endings,
    add: (...upload) => reaching(inTurn(add, ...upload)),
    find: (id) => reaching(find(id)),
    depth: () => reaching(depth()),
    workers: () => reaching(queue.getWorkersCount()),
    async close() {
      await Promise.all([queue.close(), events.close()]);
    },
  };
}
