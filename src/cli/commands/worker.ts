import { availableParallelism } from 'node:os';
import type { Command } from 'commander';
import { notify, positiveInteger } from '../options.ts';
import { redisOption, runUntilSignal } from '../service.ts';

export function register(program: Command): void {
  program
    .command('worker')
    .description("scan what is uploaded to `serve --redis`, under the server's policy")
    .addOption(redisOption('the Redis that the servers use').makeOptionMandatory())
    .option('-j, --jobs <count>', 'threads for scans (default: one for each core)', positiveInteger)
    .option('--lease <seconds>', 'how long a silent worker keeps its scans', positiveInteger, 15)
    .action(async ({ redis, jobs, lease }: { redis: string; jobs?: number; lease: number }) => {
      const { startWorker } = await import('../../server/redis/worker.ts');
      const threads = jobs ?? availableParallelism();
      const { queue, stop } = await startWorker({ redis, threads, leaseSeconds: lease, log: notify });
      const stopped = runUntilSignal(stop);
      notify(`Taking scans from ${queue}`);
      await stopped;
    });
}
