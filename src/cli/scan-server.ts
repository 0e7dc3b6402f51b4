import type { Policy } from '../policy/schema.ts';
import type { Pool } from '../scan/pool.ts';
import { remotePool } from '../server/scans/remote.ts';
import { UsageError } from '../system/errors.ts';
import type { JudgeFlags } from './judge-options.ts';
import { tokenFromEnvironment } from './service.ts';

/** What scans for `scan --server`. With `--use-llm`, the judge is the server's. */
export function serverPool(url: string, flags: JudgeFlags, { llm }: Policy): Pool {
  const token = tokenFromEnvironment();
  if (!token) throw new UsageError("--server needs the server's token. Set TAINTLINE_TOKEN.");
  if (flags.llmDryRun || flags.llmScope || flags.llmConcurrency || flags.llmTokenBudget || flags.llmCache === false) {
    throw new UsageError(
      "A server's judge has its own scope, budget, concurrency and cache. Of the --llm-… options, keep only --llm-consensus-runs and --llm-decompose.",
    );
  }
  // Where the user asks for no more than the default, the server's policy decides.
  const runs = flags.llmConsensusRuns ?? (llm.consensusRuns > 1 ? llm.consensusRuns : undefined);
  const decompose = flags.llmDecompose ?? (llm.decompose || undefined);
  return remotePool({ url, token, judge: flags.useLlm ? { runs, decompose } : undefined });
}
