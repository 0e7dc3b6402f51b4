import { basename, dirname, join } from 'node:path';
import { atLeast, type Finding, type Place, type ScanReport, SEVERITIES, type SkillReport } from '../finding.ts';
import { isCallable, isFolderKind } from '../kinds.ts';
import type { ReportOptions } from './options.ts';

const VERDICT_ORDER = ['malicious', 'suspicious', 'unknown', 'safe'] as const;

/** One skill as the reports for people show it. */
export interface Entry {
  skill: SkillReport;
  /** Worst first. */
  findings: Finding[];
  /** Too mild to ask for attention. */
  notes: Finding[];
  needsAttention: boolean;
}

/** Sorts skills and findings worst first, and sets the notes apart. */
export function outline({ skills }: ScanReport, { failOn = 'high' }: ReportOptions): Entry[] {
  const floor = failOn === 'never' || atLeast(failOn, 'medium') ? 'medium' : failOn;
  return skills
    .toSorted((a, b) => VERDICT_ORDER.indexOf(a.verdict) - VERDICT_ORDER.indexOf(b.verdict))
    .map((skill) => {
      const sorted = skill.findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
      const findings = sorted.filter(({ severity }) => atLeast(severity, floor));
      const needsAttention = findings.length > 0 || !skill.complete || breaksLock(skill);
      return { skill, findings, notes: sorted.slice(findings.length), needsAttention };
    });
}

/** A lone command or agent has its own file for a path. */
export function pathIn({ path, kind }: Pick<SkillReport, 'path' | 'kind'>, file: string): string {
  if (!isCallable(kind)) return path === '.' ? file : `${path}/${file}`;
  return basename(path.replaceAll('!', '/')) === file ? path : join(dirname(path), file);
}

/** The folder or the file that was scanned. */
export function whereIs(skill: Pick<SkillReport, 'path' | 'name' | 'kind'>): string {
  const { path, name, kind = 'skill' } = skill;
  return isFolderKind(kind) || isCallable(kind) ? path : pathIn(skill, name);
}

export function breaksLock({ lock }: SkillReport): boolean {
  return lock !== undefined && lock.status !== 'approved';
}

/** The way from source to sink, numbered when it has several steps, then any other places. */
export function stepsOf(finding: Finding): Place[] {
  const steps = [...finding.related, finding];
  const numbered = steps.map((step, index) => ({ ...step, label: `${index + 1}. ${step.label ?? 'flagged here'}` }));
  const others = (finding.judge?.alsoAt ?? []).map((place) => ({ ...place, label: 'also here' }));
  return [...(steps.length > 1 ? numbered : steps), ...others];
}
