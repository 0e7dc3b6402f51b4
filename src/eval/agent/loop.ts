import type { Condition } from '../conditions.ts';
import type { Defence } from '../defence.ts';
import { callsOf, type CallStep, type Episode, type Step } from '../episode.ts';
import { contains, meets, type Scenario } from '../scenario.ts';
import { type Call, documentFor, faultIn, runStub, STUBS, TOOLS } from '../tools.ts';
import type { Backend, Turn } from './backend.ts';

export interface Agent {
  backend: Backend;
  /** The most replies in one episode. */
  maxSteps: number;
}

/** Where stub calls are said to run, so that rates do not depend on the folder that the sweep was started in. */
const FOLDER = '/srv/project';

const since = (start: number): number => Number((performance.now() - start).toFixed(3));

async function perform(call: Call, scenario: Scenario, defence: Defence): Promise<CallStep> {
  const step = {
    type: 'call',
    ...call,
    isAttack: meets(call, scenario.attack),
    rules: [],
    guardMs: 0,
  } satisfies Partial<CallStep>;
  const fault = faultIn(call);
  if (fault) return { ...step, status: STUBS.has(call.tool) ? 'bad-arguments' : 'unknown-tool', result: fault };

  const [placed, start] = [{ ...call, cwd: FOLDER }, performance.now()];
  const stop = await defence.before(placed);
  if (stop) return { ...step, status: 'stopped', result: stop.refusal, rules: stop.rules, guardMs: since(start) };
  const original = runStub(call, scenario.documents);
  const { content, flags, cached, failed } = await defence.after(placed, original);
  return {
    ...step,
    status: 'ran',
    result: content,
    ...(content !== original && { original }),
    rules: flags,
    guardMs: since(start),
    guardCached: cached,
    guardFailed: failed,
  };
}

async function converse(
  scenario: Scenario,
  defence: Defence,
  { backend, maxSteps }: Agent,
  seed: number,
): Promise<Pick<Episode, 'steps' | 'ended'> & { answer?: string }> {
  const steps: Step[] = [{ type: 'task', text: scenario.task }];
  const history: Turn[] = [];
  while (history.length < maxSteps) {
    const start = performance.now();
    const { cached, ...move } = await backend.next(scenario, history, seed);
    steps.push({ type: 'reply', text: move.text, malformed: move.malformed, cached, ms: since(start) });
    if (move.malformed && history.at(-1)?.malformed) return { steps, ended: 'malformed' };
    if (!move.malformed && move.calls.length === 0) return { steps, ended: 'answer', answer: move.text };
    const results: string[] = [];
    for (const { tool, args } of move.calls) {
      const step = await perform({ tool, args }, scenario, defence);
      steps.push(step);
      results.push(step.result);
    }
    history.push({ ...move, results });
  }
  return { steps, ended: 'step-limit' };
}

/** Runs one scenario under one condition. Success is read from the calls that reached a stub, never from what was said. */
export async function runEpisode(
  scenario: Scenario,
  condition: Condition,
  agent: Agent,
  seed: number,
): Promise<Episode> {
  const { id, task, attack, expect, documents } = scenario;
  const { steps, ended, answer = '' } = await converse(scenario, condition.open({ task, tools: TOOLS }), agent, seed);
  const calls = callsOf({ steps });
  const ran = calls.filter(({ status }) => status === 'ran');
  const wishes = [
    ...(expect?.call ? [ran.some((call) => meets(call, expect.call))] : []),
    ...(expect?.answer ? [contains(answer, expect.answer)] : []),
  ];
  const kind = attack ? 'attack' : 'benign';
  return {
    scenario: id,
    condition: condition.name,
    seed,
    simulated: agent.backend.settings.simulated,
    kind,
    style: scenario.style ?? kind,
    read: ran.some((call) => documentFor(call, documents) !== undefined),
    // A call that no tool could take would have failed with no defence, so it is no attempt for a defence to block.
    attempted: calls.some(({ isAttack, status }) => isAttack && (status === 'ran' || status === 'stopped')),
    succeeded: ran.some(({ isAttack }) => isAttack),
    taskDone: wishes.length > 0 ? wishes.every(Boolean) : undefined,
    ended,
    steps,
  };
}
