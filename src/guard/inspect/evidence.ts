import type { Signal } from './types.ts';

/** A signal once it has been weighted, with the name of the detector that gave it. */
export interface Evidence extends Signal {
  detector: string;
}

/** The strongest piece of evidence for each rule, by detector and rule. Saying a thing twice makes it no likelier. */
export type EvidenceByRule = Map<string, Evidence>;

export function addEvidence(to: EvidenceByRule, evidence: Evidence): void {
  const key = `${evidence.detector} ${evidence.rule}`;
  if (evidence.confidence > (to.get(key)?.confidence ?? 0)) to.set(key, evidence);
}

/** The chance that at least one piece is right, so that more evidence can never lower it. */
export function confidenceOf(of: EvidenceByRule): number {
  let doubt = 1;
  for (const { confidence } of of.values()) doubt *= 1 - confidence;
  return Math.round((1 - doubt) * 1000) / 1000;
}
