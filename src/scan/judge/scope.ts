import type { Policy } from '../../policy/schema.ts';
import { atLeast, type Severity, type SkillReport } from '../finding.ts';

export function gateOf({ scan }: Policy): Severity {
  return scan.failOnSeverity === 'never' ? 'high' : scan.failOnSeverity;
}

/** Whether `llm.scope` sends a skill to the judge. A suppressed finding decides nothing. */
export function isInScope({ findings, gaps }: SkillReport, policy: Policy): boolean {
  const { scope } = policy.llm;
  const reaches = (level: Severity): boolean => findings.some(({ severity }) => atLeast(severity, level));
  if (scope === 'all') return true;
  if (reaches('high') && reaches(gateOf(policy))) return false;
  return scope === 'unflagged' || reaches('low') || gaps.length > 0;
}
