import { randomBytes } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { type Command, InvalidArgumentError } from 'commander';
import type { Policy } from '../../policy/schema.ts';
import { DEFAULT_LIMITS } from '../../server/limits.ts';
import { configOption, notify, positiveInteger } from '../options.ts';
import { scanPolicyFor } from '../scan-policy.ts';
import { redisOption, runUntilSignal, tokenFromEnvironment } from '../service.ts';

interface Flags {
  host: string;
  port: number;
  redis?: string;
  jobs?: number;
  useLlm?: boolean;
  llmRequestsPerMinute: number;
  maxBody: number;
  maxUpload: number;
  maxSessions: number;
  sessionTimeout: number;
  maxQueue: number;
  config?: string;
}

export function register(program: Command): void {
  const { bodyMegabytes, uploadMegabytes, sessions, sessionSeconds, queue } = DEFAULT_LIMITS;
  program
    .command('serve')
    .description('offer the scanner, the guard and the command check over HTTP, to holders of TAINTLINE_TOKEN')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port to listen on, or 0 for any', portNumber, 8787)
    .addOption(redisOption('share sessions through Redis, and leave scans to workers'))
    .option('-j, --jobs <count>', 'threads for scans, without Redis (default: all cores but one)', positiveInteger)
    .option('--use-llm', 'also ask the model in TAINTLINE_LLM_MODEL about uploads, with secrets masked')
    .option('--llm-requests-per-minute <n>', 'the most that all workers together may send it', positiveInteger, 120)
    .option('--max-body <megabytes>', 'the largest JSON request', positiveInteger, bodyMegabytes)
    .option('--max-upload <megabytes>', 'the largest upload', positiveInteger, uploadMegabytes)
    .option('--max-sessions <count>', 'the most open sessions', positiveInteger, sessions)
    .option('--session-timeout <seconds>', 'how long a session may go unused', positiveInteger, sessionSeconds)
    .option('--max-queue <count>', 'the most scans that may be waiting or running', positiveInteger, queue)
    .addOption(configOption())
    .action(run);
}

function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(value);
}

async function run(flags: Flags): Promise<void> {
  const given = tokenFromEnvironment();
  const token = given ?? randomBytes(24).toString('hex');
  const { startServer } = await import('../../server/serve.ts');
  const { url, stop } = await startServer({
    // To Node an empty host means every address.
    host: flags.host || '127.0.0.1',
    port: flags.port,
    token,
    redis: flags.redis === '' ? undefined : flags.redis,
    policy: await checkedPolicy(flags),
    threads: flags.jobs ?? Math.max(availableParallelism() - 1, 1),
    judge: flags.useLlm ? { requestsPerMinute: flags.llmRequestsPerMinute } : undefined,
    limits: {
      bodyMegabytes: flags.maxBody,
      uploadMegabytes: flags.maxUpload,
      sessions: flags.maxSessions,
      sessionSeconds: flags.sessionTimeout,
      queue: flags.maxQueue,
    },
    log: notify,
  });
  const stopped = runUntilSignal(stop);
  if (!given) notify(`No token was set, so this run has its own: TAINTLINE_TOKEN=${token}`);
  notify(`Listening on ${url}`);
  await stopped;
}

/** A bad pattern or a missing model stops the server from starting, and does not fail every upload. */
async function checkedPolicy(flags: Flags): Promise<Policy> {
  const policy = await scanPolicyFor(flags);
  if (policy.scan.rules.length > 0) await (await import('../../scan/task.ts')).rulesFor(policy);
  if (!flags.useLlm) return policy;
  const { name } = (await import('../../llm/endpoint.ts')).resolveEndpoint(policy.llm, process.env);
  // With Redis it is the workers that need the key.
  if (!flags.redis) await (await import('../../llm/model.ts')).connectModel(policy.llm);
  return { ...policy, llm: { ...policy.llm, model: name } };
}
