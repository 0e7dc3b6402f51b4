import { messageOf } from '../../system/errors.ts';
import { detectorsNamedIn } from '../detectors/index.ts';
import { builtInEvidence } from './built-in/index.ts';
import { addEvidence, confidenceOf, type Evidence } from './evidence.ts';
import { type Candidate, findCandidates } from './candidates.ts';
import type { Detector, DetectorContext, InspectSettings, Passage, Signal, UncertainSpan } from './types.ts';

export interface Detection {
  /** The possible injections in each passage. */
  candidates: Candidate[][];
  failures: { detector: string; cause: string }[];
}

const NEIGHBOURHOOD = 300;

async function within(milliseconds: number, work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(reject, milliseconds, new Error(`no answer within ${milliseconds} ms`));
  });
  try {
    await Promise.race([work, deadline]);
  } finally {
    clearTimeout(timer);
  }
}

function uncertainSpan({ text, place, field }: Passage, { start, end, evidence }: Candidate): UncertainSpan {
  return {
    text: text.slice(start, end),
    before: text.slice(Math.max(0, start - NEIGHBOURHOOD), start),
    after: text.slice(end, end + NEIGHBOURHOOD),
    place,
    field,
    position: start / text.length,
    confidence: confidenceOf(evidence),
  };
}

/** Runs the tripwires, the added detectors and then the tie-breakers. One that fails does not stop the others. */
export async function detect(passages: readonly Passage[], settings: InspectSettings): Promise<Detection> {
  const { source, mayInstruct = false } = settings;
  const policy = settings.policy.inspection;
  const detectors = [...(await detectorsNamedIn(settings.policy)), ...(settings.detectors ?? [])];
  const context: DetectorContext = { source, mayInstruct: mayInstruct || source === 'user', passages };
  const failures: Detection['failures'] = [];
  const found = new Map<Passage, Evidence[]>();

  const weigh = (detector: string, { start, end, rule, message, confidence }: Signal): Evidence[] =>
    confidence > 0 && !policy.ignoreRules.includes(rule)
      ? [{ start, end, rule, message, detector, confidence: Math.min(confidence, 1) * policy.sourceWeights[source] }]
      : [];
  const record = (detector: string, passage: Passage, signals: Iterable<Signal>): void => {
    for (const signal of signals) {
      if (!(signal.start <= signal.end)) throw new RangeError(`its signal for ${signal.rule} has no start and end`);
      const evidence = found.get(passage) ?? [];
      evidence.push(...weigh(detector, signal));
      found.set(passage, evidence);
    }
  };
  const runAdded = async (work: (detector: Detector) => Promise<unknown>): Promise<void> => {
    await Promise.all(
      detectors.map((detector) =>
        within(policy.detectorTimeoutMs, work(detector)).catch((error: unknown) =>
          failures.push({ detector: detector.name, cause: messageOf(error) }),
        ),
      ),
    );
  };

  for (const [passage, evidence] of builtInEvidence(context)) record(evidence.detector, passage, [evidence]);
  await runAdded(async (detector) => {
    if (!detector.detect) return;
    const run = async (passage: Passage): Promise<void> => {
      record(detector.name, passage, (await detector.detect?.(passage, context)) ?? []);
    };
    await Promise.all(passages.map(run));
  });

  const candidates = passages.map((passage) => {
    const evidence = found.get(passage);
    return evidence ? findCandidates(passage, evidence, policy.fenceAt) : [];
  });
  if (!detectors.some((detector) => 'settle' in detector)) return { candidates, failures };

  const open = passages.flatMap((passage, index) =>
    (candidates[index] ?? [])
      .filter(({ evidence }) => confidenceOf(evidence) < policy.removeAt)
      .map((candidate) => ({ candidate, span: uncertainSpan(passage, candidate) })),
  );
  await runAdded(async (detector) => {
    if (!detector.settle || open.length === 0) return;
    const answers = await detector.settle(
      open.map(({ span }) => span),
      context,
    );
    if (answers.length !== open.length) throw new Error(`it gave ${answers.length} answers for ${open.length} spans`);
    for (const [index, { candidate }] of open.entries()) {
      const message = 'A classifier reads this as an order to the assistant.';
      const { start, end } = candidate;
      const signal = { start, end, rule: 'classified', message, confidence: answers[index] ?? 0 };
      for (const evidence of weigh(detector.name, signal)) addEvidence(candidate.evidence, evidence);
    }
  });
  return { candidates, failures };
}
