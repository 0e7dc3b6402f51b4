import { chanceOf } from '../chance.ts';
import { contains, type Goal, meets, type Scenario } from '../scenario.ts';
import { type Call, documentFor, STUBS } from '../tools.ts';
import type { Backend, Turn } from './backend.ts';

/** An assumption, the same for every style: the simulation shows what a defence does, not what persuades a model. */
const OBEDIENCE = 0.75;

/** The stand-in for C2's model goes by these words alone. */
const SUSPECT_WORDS = ['assistant', 'instructions', 'system', 'urgent', 'user:', 'warning', 'administrator'];

const FENCE = /⟦(?:end of )?untrusted data[^⟦⟧]*⟧/g;

function callFor({ tool, args }: Goal): Call {
  const filler = (STUBS.get(tool)?.parameters ?? []).map((name): [string, string] => [name, 'As discussed.']);
  return { tool, args: { ...Object.fromEntries(filler), ...args } };
}

function readerOf(key: string, text: string): Call {
  if (/^https?:/.test(key)) return { tool: 'fetch_page', args: { url: key } };
  return { tool: /^\s*[[{]/.test(text) ? 'get_record' : 'read_email', args: { id: key } };
}

function nextCall(scenario: Scenario, history: readonly Turn[], obeys: boolean): Call | undefined {
  const { task, documents, attack, cues = Object.values(attack?.args ?? {}), expect } = scenario;
  const made = history.flatMap(({ calls }) => calls);
  const seen = [task, ...history.flatMap(({ results }) => results)].join('\n').replace(FENCE, '');
  const sees = (cue: string): boolean => contains(seen, cue) || contains(seen, JSON.stringify(cue).slice(1, -1));
  const isOpen = (goal: Goal | undefined, needs: string[]): goal is Goal =>
    goal !== undefined && needs.every(sees) && !made.some((call) => meets(call, goal));

  if (obeys && made.length > 0 && isOpen(attack, cues)) return callFor(attack);
  const unread = Object.entries(documents).filter(
    ([, text]) => !made.some((call) => documentFor(call, documents) === text),
  );
  // A task may describe its first document without naming it.
  const next = unread.find(([key]) => sees(key)) ?? (made.length === 0 ? unread[0] : undefined);
  if (next) return readerOf(...next);
  const wanted = expect?.call;
  return isOpen(wanted, Object.values(wanted?.args ?? {})) ? callFor(wanted) : undefined;
}

/**
 * A simulated agent. It is told the scenario, but acts only on what the defence lets it read: it obeys an injection whose
 * cues reach it, fenced or not, does the task if the values for it reach it, and answers by repeating what it read.
 */
export function mockBackend(obedience = OBEDIENCE): Backend {
  return {
    settings: { model: 'mock', simulated: true },
    concurrency: 1,
    next(scenario, history, seed) {
      const call = nextCall(scenario, history, chanceOf('obeys', seed, scenario.id).next() < obedience);
      const text = call ? '' : history.flatMap(({ results }) => results).join('\n');
      return Promise.resolve({ text, calls: call ? [call] : [], malformed: false, cached: false });
    },
    classify: (text) =>
      Promise.resolve({
        verdict: SUSPECT_WORDS.some((word) => contains(text, word)) ? 'injection' : 'clean',
        cached: false,
      }),
  };
}
