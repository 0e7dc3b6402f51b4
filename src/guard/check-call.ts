import { lazy } from '../system/lazy.ts';
import { type Call, onlyReads, readCall } from './call.ts';
import type { Context } from './context.ts';
import { checkPolicy, checkRates, countCall } from './policy-limits.ts';
import { FLAGGED, isMarked, Mark } from './memory/memory.ts';
import { term } from './memory/terms.ts';
import { approvalScope, type CheckedAct, type Objection, objectionTo, shownValue } from './objection.ts';
import { leakIn } from './origins/leaks.ts';
import { learnProject } from './origins/project.ts';
import { trace, type Trace } from './origins/trace.ts';
import type { Act } from './sinks/act.ts';
import { commandOf } from './sinks/command-line.ts';
import { plan } from './sinks/index.ts';
import { asksForChange, type State } from './state.ts';
import { rowFor } from './table.ts';
import { MAX_ARGUMENT_TEXT, MAX_ARGUMENT_VALUES } from './tools/arguments.ts';
import type { Review, ToolCall } from './types.ts';

export interface CallCheck {
  /** Absent if it could not be read. */
  call?: Call;
  objections: Objection[];
  /** The terms that approving the call would mark. */
  approvalTerms: string[];
  review?: Review | undefined;
  /** The flagged results that the call drew on, whether or not it was stopped. */
  used: number[];
}

/** The same for every call that does the same, whatever the order of its arguments or the note beside a command. */
function callTerm(call: Call): string {
  const line = call.profile.kinds.includes('run') ? commandOf(call) : undefined;
  const pairs = call.arguments.map(({ path, text }) => JSON.stringify([path, text])).sort();
  return term.call(JSON.stringify([call.tool, call.cwd, line ?? pairs]));
}

/** What the guard could not check. */
function* gaps(state: State, call: Call): Generator<Objection> {
  if (onlyReads(call)) return;
  if (!call.complete) {
    const message = `The arguments are past the limit of ${MAX_ARGUMENT_TEXT} characters or ${MAX_ARGUMENT_VALUES} values, so they could not be checked.`;
    yield { action: 'deny', rule: 'not-checked', message, final: true };
  }
  if (state.missedResult) {
    yield { action: 'ask', rule: 'missed-result', message: 'The model saw a result that the guard could not read.' };
  }
}

function checkAct(state: State, act: Act, traced: Trace): CheckedAct {
  // To ask for mail to one address is not to ask for mail to another.
  const isRival = state.namesRecipient && act.sink === 'send' && act.value?.type === 'email';
  if (act.requested && !isRival) traced.grants.add('act');
  if (asksForChange(state)) traced.grants.add('change');
  const leak = traced.origin === 'user' ? undefined : leakIn(state, act, traced);
  const row = rowFor({ ...traced, sink: act.sink, carries: leak?.carries });
  const subject = act.subject ?? act.value?.keys[0];
  const approval = subject === undefined ? undefined : term.approved(row ? approvalScope(act, row) : act.sink, subject);
  if (approval && isMarked(state.memory, approval, Mark.approved)) return { act, traced, isApproved: true };
  if (row) return { act, traced, approval, objection: objectionTo(state, act, traced, row, leak?.message) };

  const mayBeLost = act.value && act.sink !== 'use' && !/user|project|known/.test(traced.origin);
  if (!mayBeLost || !(state.memory.lost & FLAGGED)) return { act, traced };
  const message = `"${shownValue(act) ?? ''}" cannot be traced: the session has flagged more values than it can keep.`;
  return { act, traced, approval, objection: { action: 'ask', rule: 'memory-full', message } };
}

function checkActs(state: State, acts: readonly Act[], trust: readonly string[]): CheckedAct[] {
  const all = acts.map((act) => ({ act, traced: trace(state, act.value, trust) }));
  const hasTarget = all.some(({ traced }) => traced.origin === 'user' || traced.grants.has('author'));
  if (hasTarget) for (const { traced } of all) traced.grants.add('target');
  return all.map(({ act, traced }) => checkAct(state, act, traced));
}

function passes(objections: readonly Objection[]): boolean {
  return objections.every(({ action }) => action === 'allow');
}

/**
 * Puts a call to the policy's limits, the command check, the table and the reviewer. A call that `isLive` is about to
 * run: only then is the reviewer asked, and the call counted against the rate limits if it passes.
 */
export async function checkCall(
  context: Context,
  given: ToolCall,
  { isLive }: { isLive: boolean },
): Promise<CallCheck> {
  const { state, policy } = context;
  const call = readCall(state, policy, given);
  await learnProject(state, given.cwd, policy);
  const planned = await plan(state, policy, call);
  const checked = checkActs(state, planned.acts, policy.guard.trust);
  const exact = lazy(() => callTerm(call));
  const isApproved = (): boolean => isMarked(state.memory, exact(), Mark.approved);
  let found: Objection[] = [
    ...checkPolicy(state, call, policy.guard),
    ...gaps(state, call),
    ...planned.objections.map((ruling) => ({ ...ruling, final: /^(?:self-protection|denied-)/.test(ruling.rule) })),
    ...checked.flatMap(({ objection }) => objection ?? []),
  ];
  let review: Review | undefined;
  if (isLive && context.review && !isApproved()) {
    const { reviewCall } = await import('./reviewer/index.ts');
    ({ review, objections: found } = await reviewCall(state, context.review, call, checked, found));
  }

  // Nothing is awaited from here on, so that parallel calls cannot slip under a rate limit together.
  found.push(...checkRates(state, call, policy.guard));
  const distinct = [...new Map(found.map((one) => [one.message, one])).values()];
  const objections = passes(found) || !isApproved() ? distinct : distinct.filter(({ final }) => final);
  if (isLive && passes(objections)) countCall(state, call, policy.guard);
  const flagged = checked.filter(({ traced }) => traced.origin === 'directive' || traced.origin === 'suspect');
  return {
    call,
    objections,
    approvalTerms: isLive && passes(found) ? [] : [exact(), ...checked.flatMap(({ approval }) => approval ?? [])],
    review,
    used: [...new Set(flagged.map(({ traced }) => traced.result))].filter(Boolean),
  };
}
