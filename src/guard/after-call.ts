import { messageOf } from '../system/errors.ts';
import { lazy } from '../system/lazy.ts';
import { type Call, readCall, toolOf } from './call.ts';
import type { Context } from './context.ts';
import { namesDetectors } from './detectors/index.ts';
import { report } from './events.ts';
import type { Inspection, Span } from './inspect/types.ts';
import { noteUse } from './policy-limits.ts';
import { learnCall, provenanceOf } from './origins/call.ts';
import { isOwnNotes, learnAgentText } from './origins/agent-text.ts';
import { learnProject } from './origins/project.ts';
import { noteCall } from './reviewer/history.ts';
import { addResult } from './state.ts';
import type { CompletedCall, InspectedResult, Session } from './types.ts';

/** A hook that only checks a call never needs it. */
const loadInspection = lazy(() => import('./inspect/pipeline.ts'));

/** The text that an edit replaces was there already. */
function newTextsOf({ arguments: all }: Call): string[] {
  return all.flatMap(({ name, text }) => (/^old/i.test(name) ? [] : text));
}

/** An inspection that found nothing in these spans. */
function cleared(content: unknown, spans: readonly Span[]): Inspection {
  const plain = spans.map((span): Span => ({ ...span, role: 'text' }));
  return { content, risk: 'none', findings: [], spans: plain, complete: true };
}

const mayAlter = ({ inspection, policy }: Context): boolean => inspection && policy.guard.mode === 'enforce';

async function inspectAndLearn(context: Context, given: CompletedCall): Promise<InspectedResult> {
  const { state, policy, detectors } = context;
  // A host's edits come with no result, and the built-in detectors find nothing in that.
  const isEmpty = given.result === '' && !detectors && !namesDetectors(policy);
  const pipeline = isEmpty ? undefined : await loadInspection();
  const call = readCall(state, policy, given);
  await learnProject(state, given.cwd, policy);
  const provenance = await provenanceOf(state, policy, call, given.approvedSkill === true);
  const { source } = provenance;
  const settings = { source: source.kind, mayInstruct: source.mayInstruct, policy, detectors };
  const inspection = pipeline ? await pipeline.inspectWith(given.result, settings) : cleared('', []);
  const alters = mayAlter(context);
  const number = addResult(state, call.tool);
  noteUse(state, call, policy.guard, number);
  if (!/read|fetch/.test(call.profile.kinds[0] ?? '')) learnAgentText(state.memory, newTextsOf(call), number);
  const { content, risk, findings, warning, spans, complete } = isOwnNotes(state.memory, inspection)
    ? cleared(given.result, inspection.spans)
    : inspection;
  if (context.provenance) learnCall(state, call, provenance, spans, number);
  if (context.review) noteCall(state, call, number, provenance.kind === 'user' ? [] : spans);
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
    return await inspectAndLearn(context, given);
  } catch (error) {
    const message = `The guard could not read this result: ${messageOf(error)}.`;
    const withholds = mayAlter(context);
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

/** Inspection withholds what it could not read, and counts on the model being given only the rest. */
const UNREAD_RULES = ['too-large', 'unreadable', 'not-checked'];

/** For a result that the model is shown as it came, whatever inspection made of it. */
export function noteShownWhole(session: Session, { findings }: InspectedResult): void {
  if (findings.some(({ rule }) => UNREAD_RULES.includes(rule))) session.missedResult();
}
