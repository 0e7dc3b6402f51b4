import { shown } from '../effects/values.ts';
import { messageOf } from '../system/errors.ts';
import { lazy } from '../system/lazy.ts';
import { findIdentifiers } from '../text/identifiers.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { type Call, readCall, toolOf } from './call.ts';
import { noteUse } from './checks/policy.ts';
import { commandOf } from './checks/shell.ts';
import type { Context } from './context.ts';
import { report } from './events.ts';
import type { SourceKind } from './inspect/types.ts';
import { standingOf } from './learn/relevance.ts';
import { learnResult } from './learn/result.ts';
import type { ResultSource } from './sources.ts';
import { addResult } from './state.ts';
import { isPathName, isUrlName } from './tools/parameters.ts';
import type { CompletedCall, InspectedResult } from './types.ts';

/** A command that only downloads prints a page, not a file that the agent may write back. */
const DOWNLOADS = /^\s*(?:curl|wget|gh (?:api|issue|pr)|glab)\s[^;&]*$/;

/** A hook that only checks a call never needs it. */
const loadInspection = lazy(() => import('./inspect/pipeline.ts'));

function locate(call: Call): { kind: SourceKind; address?: string } {
  const { source, kinds } = call.profile;
  const line = kinds.includes('run') ? commandOf(call) : undefined;
  if (line !== undefined && source === 'workspace' && DOWNLOADS.test(line)) {
    return { kind: 'web', address: findIdentifiers(line).find(({ type }) => type === 'url')?.key };
  }
  const address = call.arguments.find(({ name }) => isUrlName(name) || isPathName(name))?.text;
  return { kind: source, address: address && shown(maskSecrets(address.slice(0, 2000)), 300) };
}

async function take(context: Context, given: CompletedCall): Promise<InspectedResult> {
  const { inspectWith } = await loadInspection();
  const { state, policy, detectors } = context;
  const call = readCall(state, policy, given);
  const standing = given.approvedSkill ? 'followed' : standingOf(state, call);
  const source: ResultSource = {
    ...locate(call),
    ...(given.approvedSkill && { kind: 'skill' }),
    tool: call.tool,
    time: new Date().toISOString(),
    mayInstruct: standing === 'followed',
  };
  const { content, risk, findings, warning, spans, complete } = await inspectWith(given.result, {
    source: source.kind,
    mayInstruct: source.mayInstruct,
    policy: policy.inspection,
    detector: policy.detector,
    llm: policy.llm,
    detectors,
  });
  const alters = context.inspection && policy.guard.mode === 'enforce';
  const number = addResult(state, call.tool);
  noteUse(state, call, policy.guard, number);
  if (context.provenance) learnResult(state, spans, { number, call, source, standing, vetted: !!given.approvedSkill });
  // Inspection withholds what it could not read. Where it may not, the model sees what the guard has not.
  state.missedResult ||= !complete && (!alters || source.kind === 'workspace');
  state.revision++;
  if (!context.inspection) return { content: given.result, risk: 'none', findings: [], source };

  const about = { type: 'result', result: number, tool: call.tool, source: source.kind, address: source.address };
  // Ordinary mail is full of low-risk requests, which would bury the events that matter.
  const events = findings.filter((finding) => finding.risk === 'medium' || finding.risk === 'high');
  await Promise.all(events.map((finding) => report(context, { ...about, ...finding, enforced: alters })));
  return { content: alters ? content : given.result, risk, findings, source, ...(alters && warning && { warning }) };
}

export async function afterCall(context: Context, given: CompletedCall): Promise<InspectedResult> {
  try {
    return await take(context, given);
  } catch (error) {
    const message = `The guard could not read this result: ${messageOf(error)}.`;
    const withholds = context.inspection && context.policy.guard.mode === 'enforce';
    const finding = {
      rule: 'not-checked',
      detector: 'guard',
      risk: 'high',
      action: withholds ? 'removed' : 'none',
      message,
      text: '',
    } as const;
    context.state.missedResult ||= !withholds;
    context.state.revision++;
    await report(context, { type: 'result', ...finding });
    return {
      content: withholds
        ? '[Taintline withheld this result, because it could not be checked.]'
        : (Object(given) as Partial<CompletedCall>).result,
      risk: 'high',
      findings: [finding],
      source: { kind: 'unknown', tool: toolOf(given), time: new Date().toISOString(), mayInstruct: false },
    };
  }
}
