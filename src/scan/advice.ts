import { atLeast, type Finding } from './finding.ts';

const REFUSES = /\b(?:do not|don't|never) install\b/i;
const MILDER = 'Read it, and go on only if it is what you expect.';

/** A rule's advice is written for its most severe case. Only a finding that could make a skill malicious says to refuse it. */
export function adviceFor({ fix, severity, confidence }: Pick<Finding, 'fix' | 'severity' | 'confidence'>): string {
  if ((atLeast(severity, 'high') && confidence !== 'low') || !REFUSES.test(fix)) return fix;
  return [MILDER, ...fix.split(/(?<=\.) /).filter((sentence) => !REFUSES.test(sentence))].join(' ');
}
