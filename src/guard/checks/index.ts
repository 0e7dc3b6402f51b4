import { pathKind } from '../../effects/paths.ts';
import { checkFileAccess } from '../../exec/check/files.ts';
import type { Ruling } from '../../policy/decision.ts';
import type { Policy } from '../../policy/schema.ts';
import { isAddress } from '../../text/identifiers.ts';
import type { Call } from '../call.ts';
import { isMarked, Mark } from '../memory/memory.ts';
import { term } from '../memory/terms.ts';
import type { State } from '../state.ts';
import { MAX_ARGUMENT_TEXT, MAX_ARGUMENT_VALUES } from '../tools/arguments.ts';
import { type Act, actOf, type Objection } from './act.ts';
import { accessesOf, fileAct } from './files.ts';
import { checkIntent, checkPayload } from './intent.ts';
import { checkLeaks } from './leaks.ts';
import { checkPolicy } from './policy.ts';
import { checkProvenance } from './provenance.ts';
import { commandOf, shellActs } from './shell.ts';
import { trace, type Trace } from './trace.ts';

export interface Verdict {
  objections: Objection[];
  /** The terms that approving the call would mark. */
  approves: string[];
  /** The flagged results that the call drew on, whether or not it was stopped. */
  used: number[];
}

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
    const { examineCommand } = await import('../../exec/check/command.ts');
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

export function hasEffects({ profile }: Call): boolean {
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

/** Runs every check on a call. It changes nothing. */
export async function checkCall(state: State, policy: Policy, call: Call): Promise<Verdict> {
  const objections = [...checkPolicy(state, call, policy.guard), ...gaps(state, call)];
  const traced: Trace[] = [];
  if (call.profile.kinds.length > 0) {
    const planned = await plan(state, policy, call);
    objections.push(...planned.objections);
    for (const act of planned.acts) {
      const traces = act.values.map((value) => trace(state, value, act.kinds, policy.guard.trust));
      const found = [
        checkProvenance(state, call.tool, act, traces),
        checkLeaks(state, act, traces, call.profile.confirmed),
      ];
      found.push(checkIntent(state, call.tool, act, traces), checkPayload(state, act));
      for (const objection of found.flat()) objections.push(objection);
      for (const one of traces) traced.push(one);
    }
  }
  const orders = [...objections, ...traced.flatMap(({ named, ordered }) => [named, ordered])];
  const used = [...new Set(orders.map(({ result }) => result ?? 0))].filter(Boolean);
  if (objections.every(({ action }) => action === 'allow')) return { objections, approves: [], used };

  const exact = callTerm(call);
  const isApproved = isMarked(state.memory, exact, Mark.approved);
  const values = traced.filter(({ value, chosen }) => !chosen && (value.isDestination || isAddress(value.type)));
  return {
    objections: [...new Map(objections.map((one) => [one.message, one])).values()].filter(
      ({ final }) => final === true || !isApproved,
    ),
    approves: [exact, ...values.map(({ value }) => term.value(value.keys[0] ?? ''))],
    used,
  };
}
