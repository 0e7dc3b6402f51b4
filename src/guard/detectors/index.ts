import type { Policy } from '../../policy/schema.ts';
import type { Detector } from '../inspect/types.ts';

/** Kept by their settings, so that a model loads and a pattern compiles once, however often a policy is resolved. */
const made = new Map<string, Promise<Detector[]>>();
const MOST_KEPT = 16;

async function make({ inspection, detector: { onnx, moderation, llm: chat }, llm }: Policy): Promise<Detector[]> {
  const { classifierDetector } = await import('./classifier.ts');
  const detectors: Detector[] = [];
  if (inspection.rules.length > 0) {
    const { patternDetector } = await import('./patterns.ts');
    detectors.push(patternDetector(inspection.rules));
  }
  if (onnx) {
    const { onnxClassifier } = await import('./onnx.ts');
    detectors.push(classifierDetector('onnx', onnxClassifier(onnx), onnx));
  }
  if (moderation) {
    const { moderationClassifier } = await import('./moderation.ts');
    const classify = moderationClassifier(moderation, inspection.detectorTimeoutMs);
    detectors.push(classifierDetector('moderation', classify, moderation));
  }
  if (chat) {
    const { llmClassifier } = await import('./llm.ts');
    detectors.push(
      classifierDetector('llm', llmClassifier(llm, inspection.detectorTimeoutMs), { ...chat, threshold: 1 }),
    );
  }
  return detectors;
}

export function namesDetectors({ inspection, detector }: Policy): boolean {
  return inspection.rules.length > 0 || [detector.onnx, detector.moderation, detector.llm].some(Boolean);
}

/** The optional detectors that a policy names. */
export async function detectorsNamedIn(policy: Policy): Promise<Detector[]> {
  if (!namesDetectors(policy)) return [];
  const key = JSON.stringify([policy.inspection, policy.detector, policy.llm]);
  const detectors = made.get(key) ?? make(policy);
  if (made.size > MOST_KEPT) made.clear();
  made.set(key, detectors);
  return detectors;
}
