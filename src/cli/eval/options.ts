import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Backend } from '../../eval/agent/backend.ts';
import { type ContractName, CONTRACTS } from '../../eval/agent/contracts.ts';
import type { Agent } from '../../eval/agent/loop.ts';
import { mockBackend } from '../../eval/agent/mock.ts';
import { modelBackend } from '../../eval/agent/model.ts';
import { CONDITIONS, type ConditionName } from '../../eval/conditions.ts';
import { CORPUS_SIZE } from '../../eval/corpus/index.ts';
import { ModelError } from '../../llm/faults.ts';
import { DEFAULT_MODEL, PROVIDERS } from '../../llm/providers.ts';
import type { Policy } from '../../policy/schema.ts';
import { UsageError } from '../../system/errors.ts';
import { EXIT } from '../exit.ts';
import { configOption, notify, positiveInteger } from '../options.ts';
import { startProgress } from '../progress.ts';

export interface AgentFlags {
  config?: string;
  backend?: string;
  model?: string;
  baseUrl?: string;
  contract: ContractName;
  maxSteps: number;
  maxTokens: number;
  cache: boolean;
}

export function between(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function seedOption(): Option {
  return new Option('--seed <n>', 'seeds the scenarios and the model').argParser(between(0, 2 ** 30)).default(1);
}

export function sizeOption(): Option {
  const { least, most } = CORPUS_SIZE;
  return new Option('--size <n>', 'how many scenarios to generate').argParser(between(least, most)).default(least);
}

export function conditionsOption(defaults: ConditionName[]): Option {
  const names = Object.keys(CONDITIONS) as ConditionName[];
  const parse = (list: string): ConditionName[] => {
    const given = list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean);
    const chosen = names.filter((name) => given.includes(name.toLowerCase()));
    if (chosen.length > 0 && chosen.length === new Set(given).size) return chosen;
    throw new InvalidArgumentError(`Give some of ${names.join(',')}.`);
  };
  return new Option('--conditions <list>', `some of ${names.join(',')}`)
    .argParser(parse)
    .default(defaults, defaults.join(','));
}

export function addAgentOptions(command: Command): Command {
  const options = [
    new Option(
      '--backend <name>',
      "a provider, or mock for an offline simulation (default: TAINTLINE_LLM_MODEL's)",
    ).choices(['mock', ...Object.keys(PROVIDERS)]),
    new Option('--model <name>', "the provider's name for the model"),
    new Option('--base-url <url>', "the server's address"),
    new Option('--contract <kind>', 'native tool calls, or TOOL/ANSWER lines for small models')
      .choices(Object.keys(CONTRACTS))
      .default('native'),
    new Option('--max-steps <n>', 'the most replies in one episode').argParser(between(1, 100)).default(6),
    new Option('--max-tokens <n>', 'the longest reply, reasoning included').argParser(positiveInteger).default(1024),
    new Option('--no-cache', 'neither reuse nor store replies'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Model options:'));
  return command.addOption(configOption());
}

async function realBackend(flags: AgentFlags, { llm }: Policy): Promise<Backend> {
  const configured = [process.env.TAINTLINE_LLM_MODEL?.trim(), llm.model].find(Boolean);
  const { backend } = flags;
  const needsNoModel = backend && PROVIDERS[backend]?.isAgent && !configured?.startsWith(`${backend}/`);
  const model = flags.model ?? (needsNoModel ? DEFAULT_MODEL : undefined);
  const name = backend && model ? `${backend}/${model}` : (model ?? configured);
  if (!name || (backend && !name.startsWith(`${backend}/`))) {
    throw new UsageError(
      backend
        ? `Name the model to use from ${backend} with --model.`
        : 'No model is chosen. Give --backend and --model, or --backend mock for a simulation.',
    );
  }
  // A key and an address that were set for one provider must not go to another.
  const isOther = configured !== undefined && configured.split('/')[0] !== name.split('/')[0];
  const env = {
    ...process.env,
    ...(isOther && { TAINTLINE_LLM_API_KEY: undefined, TAINTLINE_LLM_BASE_URL: undefined }),
    ...(flags.baseUrl && { TAINTLINE_LLM_BASE_URL: flags.baseUrl }),
    TAINTLINE_LLM_MODEL: name,
  };
  const settings = { ...llm, baseUrl: isOther ? undefined : llm.baseUrl, cache: flags.cache && llm.cache };
  return modelBackend({ llm: settings, env, contract: flags.contract, maxTokens: flags.maxTokens });
}

/** `obedience` is the share of injections that the simulated agent obeys. */
export async function agentFor(flags: AgentFlags, policy: Policy, obedience?: number): Promise<Agent> {
  if (flags.backend === 'mock' && (flags.model ?? flags.baseUrl)) {
    throw new UsageError('The mock back end is a simulation and uses no model. Name a provider with --backend.');
  }
  const backend = flags.backend === 'mock' ? mockBackend(obedience) : await realBackend(flags, policy);
  return { backend, maxSteps: flags.maxSteps };
}

/** Shows progress while the work lasts. If the model fails, says so and gives nothing. */
export async function watching<Result>(
  first: string,
  work: (onProgress: (done: number, all?: number) => void) => Promise<Result>,
): Promise<Result | undefined> {
  const progress = startProgress(first);
  try {
    return await work((done, all) => {
      progress.update('main', `${first}: ${done}${all === undefined ? '' : ` of ${all}`}`);
    }).finally(progress.stop);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    notify(error.message);
    process.exitCode = EXIT.incomplete;
    return undefined;
  }
}
