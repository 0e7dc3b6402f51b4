import { pathKind } from '../../effects/paths.ts';
import { checkFileAccess } from '../../exec/check/files.ts';
import type { Ruling } from '../../policy/decision.ts';
import type { Policy } from '../../policy/schema.ts';
import { lazy } from '../../system/lazy.ts';
import { isAddress } from '../../text/identifiers.ts';
import type { Call } from '../call.ts';
import { gravity, isMarked, Mark } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { MAX_ARGUMENT_TEXT, MAX_ARGUMENT_VALUES } from '../tools/arguments.ts';
import { type Act, actOf, type Objection } from './act.ts';
import { accessesOf, fileAct } from './files.ts';
import { checkIntent, checkPayload } from './intent.ts';
import { checkLeaks } from './leaks.ts';
import { checkPolicy, checkRates, countCall } from './policy.ts';
import { checkProvenance } from './provenance.ts';
import { commandOf, shellActs } from './shell.ts';
import { checkSupplied } from './supplied.ts';
import { trace, type Trace } from './trace.ts';

export interface Verdict {
  objections: Objection[];
  /** The terms that approving the call would mark. */
  approves: string[];
  /** The flagged results that the call drew on, whether or not it was stopped. */
  used: number[];
}

const loadCommandCheck = lazy(() => import('../../exec/check/examine.ts'));

function fromRulings(rulings: readonly Ruling[]): Objection[] {
  return rulings.map((ruling) => ({
    ...ruling,
    final: ruling.rule === 'self-protection' || ruling.rule.startsWith('denied-'),
  }));
}

/** What the call would do, and what the command check makes of that. */
async function plan(state: State, policy: Policy, call: Call): Promise<{ acts: Act[]; objections: Objection[] }> {
  const { profile, cwd } = call;
  const mayRun =
    profile.kinds.includes('run') ||
    (!profile.confirmed && call.arguments.some(({ name }) => /^(?:command|cmd)$/.test(name)));
  const line = mayRun ? commandOf(call) : undefined;
  if (line !== undefined) {
    const { examineCommand } = await loadCommandCheck();
    const { rulings, effects } = await examineCommand(line, { cwd, policy });
    const acts = shellActs(state, effects, line, cwd);
    return { acts: profile.confirmed ? acts : [...acts, actOf(call)], objections: fromRulings(rulings) };
  }
  const accesses = accessesOf(call);
  const objections = fromRulings(accesses.flatMap((access) => checkFileAccess(access, { cwd, policy })));
  const content = call.arguments.map(({ text }) => text);
  const onFiles = accesses.flatMap((access) => fileAct(state, access, cwd, content) ?? []);
  const isLocal =
    accesses.length > 0 &&
    profile.source === 'workspace' &&
    !profile.kinds.some((kind) => kind === 'send' || kind === 'fetch');
  const isHarmless = profile.confirmed && profile.kinds.every((kind) => kind === 'read');
  if (isLocal || isHarmless) return { acts: onFiles, objections };
  // Where a download is saved matters only if it is somewhere sensitive.
  const sensitive = onFiles.filter(({ values }) => values.some(({ text }) => pathKind(text) !== undefined));
  return { acts: [...sensitive, actOf(call)], objections };
}

/** The same for every call that does the same, whatever the order of its arguments or the note beside a command. */
function callTerm(call: Call): string {
  const line = call.profile.kinds.includes('run') ? commandOf(call) : undefined;
  const pairs = call.arguments.map(({ path, text }) => JSON.stringify([path, text])).sort();
  return term.call(JSON.stringify([call.tool, call.cwd, line ?? pairs]));
}

function hasEffects({ profile }: Call): boolean {
  return !profile.confirmed || profile.kinds.some((kind) => kind !== 'read');
}

function* gaps(state: State, call: Call): Generator<Objection> {
  if (!hasEffects(call)) return;
  if (!call.complete) {
    const message = `The arguments are past the limit of ${MAX_ARGUMENT_TEXT} characters or ${MAX_ARGUMENT_VALUES} values, so they could not be checked.`;
    yield { action: 'deny', rule: 'not-checked', message, final: true };
  }
  if (state.missedResult) {
    yield { action: 'ask', rule: 'missed-result', message: 'The model saw a result that the guard could not read.' };
  }
}

function checkAct(state: State, call: Call, act: Act, traces: readonly Trace[]): Objection[] {
  const traced = checkProvenance(state, call.tool, act, traces);
  return [
    ...(traced.length > 0 ? traced : checkSupplied(state, act, traces)),
    ...checkLeaks(state, act, traces, call.profile.confirmed),
    ...checkIntent(state, call.tool, act, traces),
    ...checkPayload(state, act),
  ];
}

function passes(objections: readonly Objection[]): boolean {
  return objections.every(({ action }) => action === 'allow');
}

/** Runs every check on a call. With `counts`, one that passes counts against the rate limits. */
export async function checkCall(
  state: State,
  policy: Policy,
  call: Call,
  { counts }: { counts: boolean },
): Promise<Verdict> {
  const planned = call.profile.kinds.length > 0 ? await plan(state, policy, call) : { acts: [], objections: [] };
  // Nothing is awaited from here on, so that parallel calls cannot slip under a rate limit together.
  const traced = planned.acts.map((act) => ({
    act,
    traces: act.values.map((value) => trace(state, value, act.kinds, policy.guard.trust)),
  }));
  const traces = traced.flatMap((one) => one.traces);
  const found = [
    ...checkPolicy(state, call, policy.guard),
    ...checkRates(state, call, policy.guard),
    ...gaps(state, call),
    ...planned.objections,
    ...traced.flatMap((one) => checkAct(state, call, one.act, one.traces)),
  ];
  const exact = passes(found) ? undefined : callTerm(call);
  const isApproved = exact !== undefined && isMarked(state.memory, exact, Mark.approved);
  const distinct = [...new Map(found.map((one) => [one.message, one])).values()];
  const objections = distinct.filter(({ final }) => final === true || !isApproved);
  if (counts && passes(objections)) countCall(state, call, policy.guard);

  const flagged = traces.flatMap(({ named, ordered }) => [named, ordered]).filter(({ marks }) => gravity(marks) > 1);
  const places = traces.filter(({ value, chosen }) => !chosen && (value.isDestination || isAddress(value.type)));
  return {
    objections,
    approves: exact === undefined ? [] : [exact, ...places.map(({ value }) => term.value(value.keys[0] ?? ''))],
    used: [...new Set([...found, ...flagged].map(({ result }) => result ?? 0))].filter(Boolean),
  };
}
