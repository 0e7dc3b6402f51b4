import type { Policy } from '../policy/schema.ts';
import type { Call } from './call.ts';
import { checkPolicy, checkRates, countCall } from './limits.ts';
import { FLAGGED, isMarked, Mark } from './memory/memory.ts';
import { term } from './memory/terms.ts';
import { type Objection, objectionTo, shownValue } from './objection.ts';
import { carriedBy } from './origins/leaks.ts';
import { trace } from './origins/trace.ts';
import type { Act } from './sinks/act.ts';
import { commandOf } from './sinks/command-line.ts';
import { plan } from './sinks/index.ts';
import { asksForChange, type State } from './state.ts';
import { rowFor } from './table.ts';
import { MAX_ARGUMENT_TEXT, MAX_ARGUMENT_VALUES } from './tools/arguments.ts';

export interface Verdict {
  objections: Objection[];
  /** The terms that approving the call would mark, and the same in words, apart from the call itself. */
  approves: string[];
  covers: string[];
  /** The flagged results that the call drew on, whether or not it was stopped. */
  used: number[];
}

/** The same for every call that does the same, whatever the order of its arguments or the note beside a command. */
function callTerm(call: Call): string {
  const line = call.profile.kinds.includes('run') ? commandOf(call) : undefined;
  const pairs = call.arguments.map(({ path, text }) => JSON.stringify([path, text])).sort();
  return term.call(JSON.stringify([call.tool, call.cwd, line ?? pairs]));
}

function* gaps(state: State, { profile, complete }: Call): Generator<Objection> {
  if (profile.confirmed && profile.kinds.every((kind) => kind === 'read')) return;
  if (!complete) {
    const message = `The arguments are past the limit of ${MAX_ARGUMENT_TEXT} characters or ${MAX_ARGUMENT_VALUES} values, so they could not be checked.`;
    yield { action: 'deny', rule: 'not-checked', message, final: true };
  }
  if (state.missedResult) {
    yield { action: 'ask', rule: 'missed-result', message: 'The model saw a result that the guard could not read.' };
  }
}

interface Judged {
  objection?: Objection;
  /** One sink and one destination. */
  approval?: { term: string; covers: string };
  flaggedIn?: number;
}

function judgeAct(state: State, act: Act, trust: readonly string[]): Judged {
  const traced = trace(state, act.value, trust);
  // To ask for mail to one address is not to ask for mail to another.
  const isRival = state.namesRecipient && act.sink === 'send' && act.value?.type === 'email';
  if (act.requested && !isRival) traced.grants.add('act');
  if (asksForChange(state) && !isRival) traced.grants.add('change');
  const flaggedIn = /directive|suspect/.test(traced.origin) ? traced.result : undefined;
  const leak = traced.origin === 'user' ? undefined : carriedBy(state, act, traced);
  const row = rowFor({ ...traced, sink: act.sink, carries: leak?.carries });
  if (!row) {
    const isLost =
      state.memory.lost & FLAGGED && act.value && !/user|project|known/.test(traced.origin) && act.sink !== 'use';
    const message = `"${shownValue(act) ?? ''}" cannot be traced: the session has flagged more values than it can keep.`;
    return isLost ? { objection: { action: 'ask', rule: 'memory-full', message } } : {};
  }
  const subject = act.subject ?? act.value?.keys[0];
  // Leave to send somewhere is no leave to send a secret there.
  const scope = row.carries ? `${act.sink} ${row.carries}` : act.sink;
  const approval =
    subject === undefined
      ? undefined
      : { term: term.approved(scope, subject), covers: `${scope}: ${act.subject ?? shownValue(act) ?? ''}` };
  if (approval && isMarked(state.memory, approval.term, Mark.approved)) return { flaggedIn };
  return { objection: objectionTo(state, act, traced, row, leak?.message), approval, flaggedIn };
}

function passes(objections: readonly Objection[]): boolean {
  return objections.every(({ action }) => action === 'allow');
}

/** Puts a call to the policy's limits, the command check and the table. With `counts`, one that passes is counted. */
export async function judgeCall(
  state: State,
  policy: Policy,
  call: Call,
  { counts }: { counts: boolean },
): Promise<Verdict> {
  const planned = await plan(state, policy, call);
  // Nothing is awaited from here on, so that parallel calls cannot slip under a rate limit together.
  const judged = planned.acts.map((act) => judgeAct(state, act, policy.guard.trust));
  const found: Objection[] = [
    ...checkPolicy(state, call, policy.guard),
    ...checkRates(state, call, policy.guard),
    ...gaps(state, call),
    ...planned.objections.map((ruling) => ({ ...ruling, final: /^(?:self-protection|denied-)/.test(ruling.rule) })),
    ...judged.flatMap(({ objection }) => objection ?? []),
  ];
  const exact = passes(found) ? undefined : callTerm(call);
  const isApproved = exact !== undefined && isMarked(state.memory, exact, Mark.approved);
  const distinct = [...new Map(found.map((one) => [one.message, one])).values()];
  const objections = distinct.filter(({ final }) => final === true || !isApproved);
  if (counts && passes(objections)) countCall(state, call, policy.guard);

  const approvals = judged.flatMap(({ approval }) => approval ?? []);
  return {
    objections,
    approves: exact === undefined ? [] : [exact, ...approvals.map((approval) => approval.term)],
    covers: [...new Set(approvals.map(({ covers }) => covers))],
    used: [...new Set(judged.flatMap(({ flaggedIn }) => flaggedIn ?? []))].filter(Boolean),
  };
}
