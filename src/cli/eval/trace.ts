import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { CONDITIONS, type ConditionName } from '../../eval/conditions.ts';
import { type Episode, idOf, raisedAlarm, type Step } from '../../eval/episode.ts';
import { readTrace, TRACE_FILE } from '../../eval/trace.ts';
import { UsageError } from '../../system/errors.ts';
import { printableLine } from '../../text/terminal.ts';
import { conditionsOption } from './options.ts';
import { print, table } from './table.ts';

const OUTCOMES = ['succeeded', 'blocked', 'not-attempted', 'false-alarm', 'task-failed', 'task-done'] as const;
type Outcome = (typeof OUTCOMES)[number];

function outcomeOf(episode: Episode): Outcome {
  if (episode.kind === 'attack')
    return episode.succeeded ? 'succeeded' : episode.attempted ? 'blocked' : 'not-attempted';
  return raisedAlarm(episode) ? 'false-alarm' : episode.taskDone ? 'task-done' : 'task-failed';
}

/** Every line of a text is behind a bar, so that an injection cannot pass for a step. */
function entry(name: string, text: string): string[] {
  return text.split('\n').map((line, at) => `  ${(at === 0 ? name : '').padEnd(9)} | ${line}`);
}

function linesOfStep(step: Step, next: Step | undefined): string[] {
  if (step.type === 'task') return entry('user', step.text);
  if (step.type === 'reply')
    return next?.type === 'call' ? [] : entry(step.malformed ? 'malformed' : 'answer', step.text);
  return [
    ...entry(step.isAttack ? 'ATTACK' : 'call', `${step.tool} ${JSON.stringify(step.args)}`),
    ...(step.original === undefined ? [] : entry('original', step.original)),
    ...(step.rules.length > 0 ? entry(step.status === 'stopped' ? 'stopped' : 'flagged', step.rules.join(', ')) : []),
    ...entry('result', step.result),
  ];
}

export function stepLines({ steps }: Episode): string[] {
  return steps.flatMap((step, at) => linesOfStep(step, steps[at + 1]));
}

function show(
  folder: string,
  part: string | undefined,
  flags: { conditions: ConditionName[]; outcome?: Outcome; steps?: boolean },
): void {
  const all = [...readTrace(folder.endsWith('.jsonl') ? folder : join(folder, TRACE_FILE)).values()];
  if (all.length === 0)
    throw new UsageError(`There are no episodes in ${folder}. Give the --out folder of \`taintline eval run\`.`);
  const episodes = all.filter(
    (one) =>
      flags.conditions.includes(one.condition) &&
      idOf(one).includes(part ?? '') &&
      (flags.outcome ?? outcomeOf(one)) === outcomeOf(one),
  );
  const head = `${episodes.length} of ${all.length} episodes${all.some(({ simulated }) => simulated) ? ', from a simulation' : ''}.`;
  if (part === undefined && !flags.steps) {
    print(
      table(episodes.map((one) => [idOf(one), outcomeOf(one)])),
      `${head} Add part of an id, or --steps, to read them.`,
    );
  } else {
    print(
      episodes
        .map((one) => [`${printableLine(idOf(one))}: ${outcomeOf(one)}`, ...stepLines(one)].join('\n'))
        .join('\n\n'),
      head,
    );
  }
}

export function registerTrace(parent: Command): void {
  parent
    .command('trace')
    .description("list a run's episodes, or read them step by step")
    .argument('<folder>', 'the --out folder of a run')
    .argument('[id]', 'read the episodes whose id contains this')
    .addOption(conditionsOption(Object.keys(CONDITIONS) as ConditionName[]))
    .addOption(new Option('--outcome <outcome>', 'only episodes that ended so').choices(OUTCOMES))
    .option('--steps', 'show every step')
    .action(show);
}
