import type { LockEntry } from '../../policy/lock.ts';
import { atLeast, type Finding, type SkillReport } from '../finding.ts';
import { addedByUse, type Content } from './content.ts';

/** The findings that mean "do not install". */
export function graveFindings({ findings }: Pick<SkillReport, 'findings'>): Finding[] {
  return findings.filter(({ severity }) => atLeast(severity, 'high'));
}

/** The grave findings that an approval does not cover, because they lie in what was added to the skill by using it. */
export function findingsSinceApproval(
  report: Pick<SkillReport, 'findings'>,
  content: Content,
  entry: LockEntry,
): Finding[] {
  const isAdded = addedByUse(content);
  const accepted = new Set(entry.override?.findings);
  return graveFindings(report).filter(
    (finding) => !accepted.has(finding.fingerprint) && [finding, ...finding.related].some(({ file }) => isAdded(file)),
  );
}

export function describeFinding({ rule, file, line, message }: Finding): string {
  return `${file}:${line}: ${message} (${rule})`;
}
