import { type Command, Option } from 'commander';
import type { Policy } from '../policy/schema.ts';
import { JUDGE_SCOPES } from '../policy/sections/llm.ts';
import type { Estimate } from '../scan/judge/estimate.ts';
import { toJson } from '../scan/report/index.ts';
import { count } from '../scan/report/wording.ts';
import type { Reviewer } from '../scan/rule.ts';
import { UsageError } from '../system/errors.ts';
import { positiveInteger } from './options.ts';

export interface JudgeFlags {
  useLlm?: boolean;
  llmConsensusRuns?: number;
  llmDecompose?: boolean;
  llmScope?: Policy['llm']['scope'];
  llmConcurrency?: number;
  llmTokenBudget?: number;
  llmCache?: boolean;
  llmDryRun?: boolean;
  format?: string;
  failOnSeverity?: Policy['scan']['failOnSeverity'];
}

export interface Judging {
  review: Reviewer;
  /** Set for a dry run: what to print, once the scan is over, in place of its report. */
  estimate?: () => string;
  /** Assign to it to be told how the requests are going. */
  onStatus?: (status: string) => void;
}

export function addJudgeOptions(command: Command, { dryRun = true } = {}): Command {
  const options = [
    new Option('--use-llm', 'also ask the model in TAINTLINE_LLM_MODEL; this sends it the skills, with secrets masked'),
    new Option('--llm-consensus-runs <n>', 'keep what more than half of n runs report').argParser(positiveInteger),
    new Option('--llm-decompose', 'add a pass each for purpose, instructions and chains'),
    new Option(
      '--llm-scope <skills>',
      'judge all, those that the rules pass, or those that they leave in doubt',
    ).choices(JUDGE_SCOPES),
    new Option('--llm-concurrency <n>', 'requests in flight at once').argParser(positiveInteger),
    new Option('--llm-token-budget <n>', 'the most tokens to spend').argParser(positiveInteger),
    new Option('--no-llm-cache', 'neither reuse nor store replies'),
  ];
  if (dryRun)
    options.push(
      new Option('--llm-dry-run', 'estimate the tokens and the cost, and send nothing').implies({ useLlm: true }),
    );
  for (const option of options) command.addOption(option.helpGroup('Judge options:'));
  return command;
}

/** The judge that the flags ask for. A missing model or key is reported here, before any skill is read. */
export async function judgeFor(flags: JudgeFlags, policy: Policy): Promise<Judging | undefined> {
  if (!flags.useLlm) {
    if (!(
      flags.llmConsensusRuns ??
      flags.llmDecompose ??
      flags.llmScope ??
      flags.llmConcurrency ??
      flags.llmTokenBudget
    ))
      return undefined;
    throw new UsageError('The --llm-… options have no effect without the judge. Add --use-llm.');
  }
  const llm = {
    ...policy.llm,
    consensusRuns: flags.llmConsensusRuns ?? policy.llm.consensusRuns,
    decompose: flags.llmDecompose ?? policy.llm.decompose,
    scope: flags.llmScope ?? policy.llm.scope,
    concurrency: flags.llmConcurrency ?? policy.llm.concurrency,
    tokenBudget: flags.llmTokenBudget ?? policy.llm.tokenBudget,
    cache: flags.llmCache !== false && policy.llm.cache,
  };
  const scan = { ...policy.scan, failOnSeverity: flags.failOnSeverity ?? policy.scan.failOnSeverity };
  if (flags.llmDryRun) {
    const { review, total } = (await import('../scan/judge/estimate.ts')).createDryRun({ ...policy, scan, llm });
    return { review, estimate: () => (flags.format === 'json' ? toJson(total) : describe(total, llm)) };
  }
  const { createJudge } = await import('../scan/judge/index.ts');
  const judging: Judging = {
    review: await createJudge({
      policy: { ...policy, scan, llm },
      onProgress: ({ asked, answered, tokens }) =>
        judging.onStatus?.(`judge: ${answered} of ${count(asked, 'request')}, ${count(tokens, 'token')}`),
    }),
  };
  return judging;
}

function describe(total: Estimate, { inputPrice, outputPrice, tokenBudget }: Policy['llm']): string {
  const lines = [
    `Dry run, nothing sent. Judging ${count(total.skills, 'skill')} with ${total.model} would take:`,
    `  ${count(total.requests, 'request')} (${total.cachedReplies} more are answered from the cache)`,
    `  about ${count(total.inputTokens, 'input token')} and ${count(total.outputTokens, 'output token')}`,
    `  about $${total.cost.toFixed(2)}, at $${inputPrice} and $${outputPrice} a million (llm.inputPrice, llm.outputPrice)`,
  ];
  if (total.inputTokens + total.outputTokens > tokenBudget) {
    lines.push(`That is over the budget of ${count(tokenBudget, 'token')}. Raise it with --llm-token-budget.`);
  }
  return `${lines.join('\n')}\n`;
}
