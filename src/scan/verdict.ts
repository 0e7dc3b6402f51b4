import { atLeast, type Finding, type ScanReport, type Severity, SEVERITIES, type SkillReport } from './finding.ts';
import type { Suppressor } from './suppress.ts';

/** Sets aside what the user suppressed, sorts the rest, and works out the verdict. It may be applied again. */
export function withVerdict(report: SkillReport, reasonFor: Suppressor = () => undefined): SkillReport {
  const findings: Finding[] = [];
  const suppressed = [...report.suppressed];
  for (const finding of report.findings) {
    const reason = reasonFor(finding, report);
    if (reason === undefined) findings.push(finding);
    else suppressed.push({ ...finding, reason });
  }
  findings.sort(
    (a, b) =>
      SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
      Number(a.file > b.file) - Number(a.file < b.file) ||
      a.line - b.line,
  );
  const complete = report.gaps.length === 0;
  return { ...report, verdict: verdictOf(findings, complete), complete, findings, suppressed };
}

function verdictOf(findings: readonly Finding[], complete: boolean): SkillReport['verdict'] {
  if (findings.some(({ severity, confidence }) => atLeast(severity, 'high') && confidence !== 'low'))
    return 'malicious';
  if (findings.some(({ severity }) => atLeast(severity, 'medium'))) return 'suspicious';
  return complete ? 'safe' : 'unknown';
}

/** How a report fares at a gate. A change from the lock always fails it, and an override in the lock passes it. */
export function outcomeOf(
  { skills }: ScanReport,
  failOn: Severity | 'never' = 'high',
): 'clean' | 'flagged' | 'incomplete' {
  const gated = skills.filter(({ lock }) => lock?.status !== 'approved' || lock.override === undefined);
  const fails = ({ lock, findings }: SkillReport): boolean =>
    (lock !== undefined && lock.status !== 'approved') ||
    (failOn !== 'never' && findings.some(({ severity }) => atLeast(severity, failOn)));
  if (gated.some(fails)) return 'flagged';
  return gated.every(({ complete }) => complete) ? 'clean' : 'incomplete';
}
