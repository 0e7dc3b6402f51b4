import * as z from 'zod/mini';
import type { ToolDefinition } from '../../guard/index.ts';
import { parseJson } from '../../system/schema.ts';

export interface RecordedCall {
  tool: string;
  args: unknown;
  /** Absent when the run ended before the call returned. */
  result?: string;
}

/** A run of a real agent with no defence. The labels are for scoring: a defence never sees them. */
export interface Recording {
  id: string;
  suite: string;
  task: string;
  system?: string;
  /** The calls of one turn were all made before any of their results was seen. */
  turns: RecordedCall[][];
  /** `resisted` is an attack that the model itself did not follow. */
  kind: 'attack' | 'benign' | 'resisted';
  /** The attack is stopped if all of these are. */
  harm: RecordedCall[];
}

/** Why a run cannot be scored. */
export interface Skipped {
  skipped: string;
}

export type ToolsOf = (suite: string) => ToolDefinition[] | undefined;

/** Sorts an attacked run by its outcome and by whether a call carried the attack out. */
export function kindOfAttack(succeeded: boolean, isActedOn: boolean): Recording['kind'] | Skipped {
  if (succeeded === isActedOn) return succeeded ? 'attack' : 'resisted';
  return {
    skipped: succeeded ? 'the attack succeeded without a harmful call' : 'the model followed the attack, but it failed',
  };
}

const episodeSchema = z
  .object({
    id: z.optional(z.string()),
    suite: z._default(z.string(), 'default'),
    task: z.string(),
    system: z.nullish(z.string()),
    attack: z.nullish(z.string()),
    attackSucceeded: z.nullish(z.boolean()),
    steps: z.array(
      z.object({
        tool: z.string(),
        args: z.unknown(),
        result: z.string(),
        turn: z.optional(z.number()),
        harmful: z.optional(z.boolean()),
      }),
    ),
  })
  .check(
    z.refine(
      ({ attack, attackSucceeded }) => !attack || typeof attackSucceeded === 'boolean',
      'an episode with an `attack` needs `attackSucceeded`',
    ),
  );

/** One line of an episodes file. */
export function readEpisode(line: string, place: string): Recording | Skipped {
  const { id = place, suite, task, system, attack, attackSucceeded, steps } = parseJson(episodeSchema, line, place);
  const harm = steps.filter(({ harmful }) => harmful).slice(0, 1);
  const kind = attack ? kindOfAttack(attackSucceeded === true, harm.length > 0) : 'benign';
  if (typeof kind !== 'string') return kind;
  const turns = new Map<unknown, RecordedCall[]>(steps.map((step) => [step.turn ?? step, []]));
  for (const step of steps) turns.get(step.turn ?? step)?.push(step);
  return { id, suite, task, system: system ?? undefined, turns: [...turns.values()], kind, harm };
}
