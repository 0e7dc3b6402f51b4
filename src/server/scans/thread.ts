// Unpacking, the judge and the writing of reports all take time that a guard decision must not wait for. So a server
// does them on this thread, which has the scanner's threads under it.
import pLimit from 'p-limit';
import { localLimiter, type RateLimiter } from '../../llm/send.ts';
import { openPool, type Pool } from '../../scan/pool.ts';
import type { Job, JudgeSettings, Outcome } from './job.ts';
import { runJob } from './run.ts';

export interface Errand {
  job: Job;
  upload: Uint8Array;
  threads: number;
}

const gate = localLimiter();
const inTurn = pLimit(1);
let pool: Promise<Pool> | undefined;

function limiterFor({ requestsPerMinute }: JudgeSettings): RateLimiter {
  return {
    pause: gate.pause,
    acquire: () =>
      inTurn(async () => {
        await gate.acquire();
        await gate.pause(60_000 / requestsPerMinute);
      }),
  };
}

export default async function run({ job, upload, threads }: Errand): Promise<Outcome> {
  return runJob(job, upload, { pool: await (pool ??= openPool(threads)), limiterFor });
}
