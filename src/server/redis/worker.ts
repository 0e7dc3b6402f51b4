import { openPool } from '../../scan/pool.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { SCAN_ATTEMPTS } from '../limits.ts';
import type { Outcome } from '../scans/job.ts';
import { runJob } from '../scans/run.ts';
import { connect, PREFIX, queueName } from './connect.ts';
import { sharedLimiter } from './limiter.ts';
import type { Queued } from './queue.ts';

export interface WorkerOptions {
  redis: string;
  threads: number;
  /** How long a silent worker keeps its scans before they go to another. */
  leaseSeconds: number;
  log: (message: string) => void;
}

/** Resolves once the worker is taking scans. `stop` finishes those in hand and takes no more. */
export async function startWorker(options: WorkerOptions): Promise<{ queue: string; stop: () => Promise<void> }> {
  const { threads, leaseSeconds, log } = options;
  const { redis, bullmq, onError } = await connect(options.redis, { maxRetriesPerRequest: null }, log);
  const runner = { pool: await openPool(threads), limiterFor: sharedLimiter(redis) };
  const worker = new bullmq.Worker<Queued, Outcome>(
    queueName(),
    async ({ data }) => {
      const upload = await redis.getBuffer(data.upload);
      if (!upload) throw new bullmq.UnrecoverableError('the upload is no longer in Redis');
      return runJob(data.job, upload, runner);
    },
    {
      connection: redis,
      prefix: PREFIX,
      // More scans than threads, so that the threads have work while some wait for the judge.
      concurrency: 2 * threads,
      lockDuration: leaseSeconds * 1000,
      stalledInterval: leaseSeconds * 500,
      maxStalledCount: SCAN_ATTEMPTS - 1,
    },
  );
  const discard = ({ upload }: Queued): void => void redis.del(upload).catch(onError);
  worker.on('error', onError);
  worker.on('stalled', (id) => {
    log(`Took back ${id} from a worker that went silent`);
  });
  worker.on('completed', ({ id = '', data }) => {
    log(`Scanned ${id}`);
    discard(data);
  });
  worker.on('failed', (job, error) => {
    log(`Failed to scan ${job?.id ?? 'an upload'}: ${maskSecrets(error.message)}`);
    if (job?.finishedOn) discard(job.data);
  });
  await worker.waitUntilReady();
  return {
    queue: worker.name,
    async stop() {
      // Without Redis no result could be stored, so there is nothing to wait for.
      await worker.close(redis.status !== 'ready');
      await runner.pool.close();
      redis.disconnect();
    },
  };
}
