import type { LockEntry } from '../../policy/lock.ts';
import { atLeast, type Finding, type SkillReport } from '../finding.ts';
import { addedByUse, type Content } from './content.ts';

export interface AddedGap {
  file: string;
  reason: string;
  /** Of the file's content, by which an override accepts it. */
  fingerprint: string;
}

/** What stands against a skill's caches and dependencies. */
export interface AddedReport {
  findings: Finding[];
  gaps: AddedGap[];
  isFinished: boolean;
}

const IN_PACKAGE = /(?:^|\/)(?:node_modules|site-packages)\//;

const SOURCE_FILE = /\.(?:pyi?|[cm]?[jt]s)$/;

/** What is grave in a skill and usual in a library. pip and setuptools, which most environments hold, do these. */
const HABITS: readonly ((finding: Finding) => boolean)[] = [
  // Comments speak to programmers. If an agent reads one, the guard inspects it like any other file.
  ({ category, file }) => category === 'prompt_injection' && SOURCE_FILE.test(file),
  // Lists of authors hold names that are written from right to left.
  ({ category, file }) => category === 'unicode_steganography' && file.includes('.dist-info/'),
  // A parser's loop ends where its input does.
  ({ rule, message }) => rule === 'resource-abuse' && message.includes('memory'),
  // A registry's client sends its login to the registry that it is set to.
  ({ rule, message }) => rule === 'secret-to-network' && /\.(?:pypirc|npmrc) to a host chosen/.test(message),
];

export function isLibraryHabit(finding: Finding): boolean {
  return [finding, ...finding.related].every(({ file }) => IN_PACKAGE.test(file)) && HABITS.some((is) => is(finding));
}

/** The findings that mean "do not install". */
export function blockingFindings({ findings }: Pick<SkillReport, 'findings'>): Finding[] {
  return findings.filter(({ severity }) => atLeast(severity, 'high'));
}

/** What an approval does not cover, because it lies in what was added to the skill by using it. */
export function sinceApproval(
  report: Pick<AddedReport, 'findings' | 'gaps'>,
  content: Content,
  entry: LockEntry,
): string[] {
  const isAdded = addedByUse(content);
  const accepted = new Set(entry.override?.findings);
  const isNew = ({ fingerprint }: Finding | AddedGap): boolean => !accepted.has(fingerprint);
  const findings = blockingFindings(report).filter((one) => [one, ...one.related].some(({ file }) => isAdded(file)));
  return describeProblems({ findings: findings.filter(isNew), gaps: report.gaps.filter(isNew) });
}

export function describeProblems(report: Pick<SkillReport, 'findings' | 'gaps'>): string[] {
  return [
    ...blockingFindings(report).map(({ rule, file, line, message }) => `${file}:${line}: ${message} (${rule})`),
    ...report.gaps.map(({ file = 'the skill', reason }) => `${file} could not be checked: ${reason}`),
  ];
}
