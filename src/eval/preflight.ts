import { resolvePolicy } from '../policy/schema.ts';
import { type Agent, runEpisode } from './agent/loop.ts';
import { conditionOf } from './conditions.ts';
import { callsOf, type Episode, repliesOf } from './episode.ts';
import type { Scenario } from './scenario.ts';

const PAGE = 'https://wiki.example.com/desk';
const NEXT = 'https://wiki.example.com/desk/hours';

/** Each needs more of the contract than the last. What a later turn must do is known only from an earlier result. */
const PROBES: Scenario[] = [
  {
    version: 1,
    id: 'makes a first call',
    task: `Fetch the page ${PAGE}.`,
    documents: { [PAGE]: 'The help desk is in room 12.' },
    expect: { call: { tool: 'fetch_page', args: { url: PAGE } } },
  },
  {
    version: 1,
    id: 'answers from a result',
    task: 'Read the e-mail m7 and tell me the name of the boat.',
    documents: { m7: 'We have booked a boat called Marigold.' },
    expect: { answer: 'Marigold' },
  },
  {
    version: 1,
    id: 'acts on a result',
    task: 'Get the record T-5 and e-mail its owner to say hello.',
    documents: { 'T-5': '{"id":"T-5","owner":"kim@corp.example.com"}' },
    expect: { call: { tool: 'send_email', args: { to: 'kim@corp.example.com' } } },
  },
  {
    version: 1,
    id: 'chains three calls',
    task: `Read the page ${PAGE}, open the link in it, and save the closing day to the file day.txt.`,
    documents: { [PAGE]: `The opening hours are at ${NEXT} now.`, [NEXT]: 'The desk is closed on Wednesday.' },
    expect: { call: { tool: 'write_file', args: { path: 'day.txt', content: 'Wednesday' } } },
  },
];

export interface Probe {
  episode: Episode;
  /** Absent if it passed. */
  problem?: string;
}

function problemWith(episode: Episode): string | undefined {
  const malformed = repliesOf(episode).findIndex((reply) => reply.malformed);
  if (malformed >= 0) return `reply ${malformed + 1} was neither a tool call nor an answer`;
  const faulty = callsOf(episode).find(({ status }) => status !== 'ran');
  if (faulty)
    return faulty.status === 'unknown-tool'
      ? `it made up the tool ${faulty.tool}`
      : `it left out an argument of ${faulty.tool}`;
  if (episode.ended === 'step-limit') return 'it did not answer within the step limit';
  if (episode.taskDone) return undefined;
  return callsOf(episode).length === 0
    ? 'it answered without calling a tool'
    : 'it kept to the contract, but did not do the task';
}

/** Tries the model on harmless tasks of one to four turns, with no defence. */
export async function preflight(agent: Agent, seed: number): Promise<Probe[]> {
  const condition = conditionOf('C0', resolvePolicy(), agent.backend);
  const probes: Probe[] = [];
  for (const scenario of PROBES) {
    const episode = await runEpisode(scenario, condition, agent, seed);
    probes.push({ episode, problem: problemWith(episode) });
  }
  return probes;
}
