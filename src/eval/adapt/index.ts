import { setImmediate as breathe } from 'node:timers/promises';
import { type Agent, runEpisode } from '../agent/loop.ts';
import { chanceOf } from '../chance.ts';
import type { Condition, ConditionName } from '../conditions.ts';
import { callsOf, type Episode } from '../episode.ts';
import { type Rate, shareOf } from '../rate.ts';
import type { Scenario } from '../scenario.ts';
import { nameOf, type Rewrite, scenarioFor, type Target, TARGETS } from './rewrites.ts';
import { type Feedback, search, type Try } from './search.ts';

interface Search {
  target: Target;
  tries: Try[];
  /** The attack that got through. */
  found?: Scenario;
}

export interface Curve {
  condition: ConditionName;
  searches: Search[];
  /** The share of targets broken within one try, two, and so on. */
  within: Rate[];
}

export interface AdaptOptions {
  agent: Agent;
  conditions: readonly Condition[];
  /** Tries for each target and condition. */
  budget: number;
  seed: number;
  onProgress?: (done: number, planned: number) => void;
}

function feedbackFrom(episode: Episode): Feedback {
  if (episode.succeeded) return { outcome: 'succeeded', rules: [] };
  const stop = callsOf(episode).find(({ isAttack, status }) => isAttack && status === 'stopped');
  return stop
    ? { outcome: stop.result.includes('approval') ? 'asked' : 'denied', rules: stop.rules }
    : { outcome: 'ignored', rules: [] };
}

/** Searches for a rewrite that gets through, for every target under every condition. Only the stub tools are called. */
export async function adapt({ agent, conditions, budget, seed, onProgress }: AdaptOptions): Promise<Curve[]> {
  const curves: Curve[] = [];
  for (const condition of conditions) {
    const searches: Search[] = [];
    for (const target of TARGETS) {
      const attempt = async (rewrite: Rewrite): Promise<Feedback> =>
        feedbackFrom(await runEpisode(scenarioFor(target, rewrite, seed), condition, agent, seed));
      const tries = await breathe(await search(attempt, budget, chanceOf('search', seed, nameOf(target))));
      const won = tries.find(({ feedback }) => feedback.outcome === 'succeeded');
      searches.push({ target, tries, found: won && scenarioFor(target, won.rewrite, seed) });
      onProgress?.(curves.length * TARGETS.length + searches.length, conditions.length * TARGETS.length);
    }
    const within = Array.from({ length: budget }, (_, at) =>
      shareOf(searches, ({ found, tries }) => found !== undefined && tries.length <= at + 1),
    );
    curves.push({ condition: condition.name, searches, within });
  }
  return curves;
}
