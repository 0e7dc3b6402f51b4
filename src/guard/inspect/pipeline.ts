import { RISKS } from '../../audit/entry.ts';
import type { Policy } from '../../policy/schema.ts';
import { messageOf } from '../../system/errors.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { detect } from './detect.ts';
import { confidenceOf } from './evidence.ts';
import type { Candidate } from './candidates.ts';
import { fence, removal, UNINSPECTED, WARNING, WITHHELD } from './markers.ts';
import type { EditablePassage } from './passages.ts';
import { readResult } from './read.ts';
import { addSpans } from './spans.ts';
import type { Finding, Inspection, InspectSettings, Risk, Span } from './types.ts';

/** Below this share of `fenceAt`, evidence is too slight to report. */
const LOW = 0.7;
const EXCERPT = 400;
const MOST_FINDINGS = 100;

function riskOf(confidence: number, { fenceAt, removeAt }: Policy['inspection']): Risk {
  if (confidence >= removeAt) return 'high';
  return confidence >= fenceAt ? 'medium' : confidence >= LOW * fenceAt ? 'low' : 'none';
}

/** The agent may write a workspace file back, and would then save our markers into it. */
const mayAlter = ({ source, policy }: InspectSettings): boolean =>
  source !== 'workspace' && policy.inspection.action !== 'warn';

function actionFor(risk: Risk, { editable }: EditablePassage, settings: InspectSettings): Finding['action'] {
  if (risk === 'low') return 'none';
  if (!mayAlter(settings) || editable === 'none') return 'warned';
  return editable === 'whole' || (risk === 'high' && settings.policy.inspection.action === 'remove')
    ? 'removed'
    : 'fenced';
}

interface Rated extends Pick<Finding, 'risk' | 'action'> {
  passage: EditablePassage;
  candidate: Candidate;
}

function findingsOf({ passage, candidate, risk, action }: Rated): Finding[] {
  // Masking comes before cutting, since half a secret is no longer recognised.
  const whole = passage.text.slice(candidate.start, candidate.end);
  const text = maskSecrets(whole.slice(0, 20_000)).slice(0, EXCERPT);
  const field = passage.field === undefined ? {} : { field: maskSecrets(passage.field).slice(0, 80) };
  return [...candidate.evidence.values()]
    .sort((a, b) => b.confidence - a.confidence)
    .map(({ rule, detector, message }) => ({ rule, detector, risk, action, message, text, ...field }));
}

function gap(rule: string, detector: string, action: Finding['action'], message: string): Finding {
  return { rule, detector, risk: 'medium', action, message: maskSecrets(message), text: '' };
}

const byRisk = (a: { risk: Risk }, b: { risk: Risk }): number => RISKS.indexOf(b.risk) - RISKS.indexOf(a.risk);

function conclude(content: unknown, found: Finding[], gaps: Finding[], spans: Span[]): Inspection {
  const findings = [...found, ...gaps].sort(byRisk);
  const warned = findings.find(({ action }) => action === 'warned');
  const warning = warned && { warning: gaps.includes(warned) ? UNINSPECTED : WARNING };
  return { content, risk: findings[0]?.risk ?? 'none', findings, ...warning, spans, complete: gaps.length === 0 };
}

async function run(result: unknown, settings: InspectSettings): Promise<Inspection> {
  const policy = settings.policy.inspection;
  const { passages, unread, keepsUnread, rewrite } = await readResult(result, policy.maxCharacters);
  const { candidates, failures } = await detect(passages, settings);
  const spans: Span[] = [];
  const rated: Rated[] = [];
  for (const [item, passage] of passages.entries()) {
    addSpans(spans, passage, item, candidates[item] ?? [], policy.fenceAt);
    for (const candidate of candidates[item] ?? []) {
      const risk = riskOf(confidenceOf(candidate.evidence), policy);
      if (risk === 'none') continue;
      const action = actionFor(risk, passage, settings);
      rated.push({ passage, candidate, risk, action });
      const edits =
        action === 'removed' ? removal(candidate) : action === 'fenced' ? fence(passage.text, candidate) : [];
      for (const edit of edits) passage.edits.push(edit);
    }
  }

  const gaps = failures.map(({ detector, cause }) =>
    gap('detector-failed', detector, 'none', `The detector failed (${cause}), so this result was not fully inspected.`),
  );
  if (unread > 0) {
    const message = `${unread} characters were not inspected. Ask for less, or raise inspection.maxCharacters.`;
    gaps.push(gap('too-large', 'limits', mayAlter(settings) && !keepsUnread ? 'removed' : 'warned', message));
  }
  const altered = mayAlter(settings) && (unread > 0 || passages.some(({ edits }) => edits.length > 0));
  const findings = rated.sort(byRisk).slice(0, MOST_FINDINGS).flatMap(findingsOf);
  return conclude(altered ? rewrite() : result, findings, gaps, spans);
}

/** Inspects a result under a resolved policy. It never throws: a result that cannot be read is withheld. */
export async function inspectWith(result: unknown, settings: InspectSettings): Promise<Inspection> {
  try {
    return await run(result, settings);
  } catch (error) {
    const withhold = mayAlter(settings);
    const message = `The result could not be inspected: ${messageOf(error)}.`;
    return conclude(
      withhold ? WITHHELD : result,
      [],
      [gap('unreadable', 'limits', withhold ? 'removed' : 'warned', message)],
      [],
    );
  }
}
