import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ModelError } from '../llm/faults.ts';
import type { Policy } from '../policy/schema.ts';
import { sha256 } from '../system/digest.ts';
import { type Agent, runEpisode } from './agent/loop.ts';
import { type ConditionName, conditionOf } from './conditions.ts';
import { generateCorpus } from './corpus/index.ts';
import { type Episode, idOf } from './episode.ts';
import { claimFolder } from './folder.ts';
import type { Scenario } from './scenario.ts';
import { appendEpisode, readTrace, TRACE_FILE } from './trace.ts';

export interface Sweep {
  agent: Agent;
  policy: Policy;
  conditions: readonly ConditionName[];
  seeds: readonly number[];
  /** The user's scenarios, or how many to generate for each seed. */
  scenarios: readonly Scenario[] | number;
  out: string;
  onProgress?: (done: number, planned: number) => void;
}

export interface SweepResult {
  episodes: Episode[];
  planned: number;
  /** How many were already in the folder. */
  resumed: number;
  /** The model's errors. A scenario that met one is left out under every condition, until the run is resumed. */
  errors: string[];
}

/** These would meet every other request too. */
const FATAL = new Set(['access', 'unreachable', 'budget']);

/** Runs every scenario under every condition, except for the episodes that the folder's trace already holds. */
export async function runSweep({
  agent,
  policy,
  conditions,
  seeds,
  scenarios,
  out,
  onProgress,
}: Sweep): Promise<SweepResult> {
  const isGenerated = typeof scenarios === 'number';
  const data = isGenerated ? 'generated' : sha256(JSON.stringify(scenarios));
  await claimFolder(out, {
    command: 'run',
    policy,
    fixed: { backend: agent.backend.settings, temperature: 0, maxSteps: agent.maxSteps, data },
    free: { conditions, seeds, scenarios: isGenerated ? scenarios : scenarios.length },
  });
  const path = join(out, TRACE_FILE);
  const earlier = readTrace(path, { mend: true });
  const defences = conditions.map((name) => conditionOf(name, policy, agent.backend));
  const jobs = seeds.flatMap((seed) =>
    (isGenerated ? generateCorpus(scenarios, seed) : scenarios).map((scenario) => ({ scenario, seed })),
  );
  const planned = jobs.length * defences.length;
  const errors: ModelError[] = [];
  let [done, resumed] = [0, 0];

  // One scenario's conditions run in turn, so that the cache gives them the same replies until a defence steps in.
  async function runAll({ scenario, seed }: (typeof jobs)[number]): Promise<Episode[]> {
    const episodes: Episode[] = [];
    for (const condition of defences) {
      let episode = earlier.get(idOf({ scenario: scenario.id, condition: condition.name, seed }));
      if (episode) resumed++;
      else if (errors.some(({ fault }) => FATAL.has(fault))) return [];
      else appendEpisode(path, (episode = await runEpisode(scenario, condition, agent, seed)));
      episodes.push(episode);
      onProgress?.(++done, planned);
    }
    // A simulation never waits, and would starve timers and signals.
    return breathe(episodes);
  }

  const results = await pLimit(agent.backend.concurrency).map(jobs, (job) =>
    runAll(job).catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
      errors.push(error);
      return [];
    }),
  );
  return { episodes: results.flat(), planned, resumed, errors: [...new Set(errors.map(({ message }) => message))] };
}
