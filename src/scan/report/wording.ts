import { type FileAccount, type Finding, type ScanReport, SEVERITIES, type SkillReport } from '../finding.ts';
import { breaksLock } from './outline.ts';

const VERDICT_ADVICE = {
  malicious: 'do not install',
  suspicious: 'read the findings before you install',
  unknown: 'could not be checked in full',
  safe: 'nothing to act on',
} as const;

const ANALYSIS = {
  code: 'parsed as code',
  text: 'checked as text',
  container: 'opened',
  bytecode: 'read as bytecode',
  inert: 'listed only',
  unread: 'not read',
} as const;

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

/** `Scanned 12 skills (80 files): 1 malicious, 11 safe.` */
export function summaryOf({ skills }: ScanReport): string {
  const files = skills.reduce((sum, skill) => sum + skill.files.length, 0);
  const scanned = `Scanned ${count(skills.length, 'skill')} (${count(files, 'file')})`;
  const tally = Object.keys(VERDICT_ADVICE).flatMap((verdict) => {
    const { length } = skills.filter((skill) => skill.verdict === verdict);
    return length > 0 ? `${length} ${verdict}` : [];
  });
  const incomplete = skills.filter(({ complete }) => !complete).length;
  const unlocked = skills.filter(breaksLock).length;
  const warnings = [
    incomplete > 0 ? ` Incomplete: ${count(incomplete, 'skill')} could not be checked in full.` : '',
    unlocked > 0 ? ` Lock: ${count(unlocked, 'skill')} changed or not approved.` : '',
  ].join('');
  const isCalm = !warnings && skills.every(({ verdict }) => verdict === 'safe');
  return `${scanned}: ${isCalm ? 'nothing to act on' : tally.join(', ')}.${warnings}`;
}

export function adviceOn(skill: SkillReport): string {
  if (skill.lock?.override) return 'approved in spite of this';
  return skill.verdict === 'safe' && breaksLock(skill) ? 'but needs your approval' : VERDICT_ADVICE[skill.verdict];
}

/** How a skill stands against the lock, a line for each change. */
export function lockLines({ lock }: SkillReport): string[] {
  if (!lock) return [];
  const status = {
    approved: lock.override ? `approved with an override: ${lock.override}` : 'approved',
    changed: 'changed since it was approved; read the changes, then run `taintline approve`',
    unapproved: 'not approved; read it, then run `taintline approve`',
  }[lock.status];
  return [status, ...lock.changes];
}

export function gapText({ file, reason }: SkillReport['gaps'][number]): string {
  return file ? `${file}: ${reason}` : reason;
}

export function accountText({ type, analysis, reason }: FileAccount): string {
  return `${type}, ${ANALYSIS[analysis]}${reason ? ` (${reason})` : ''}`;
}

/** `true positive; 3/5 runs agree (2 high, 1 medium); 1 failed run` */
export function opinionText({ judge }: Finding): string | undefined {
  if (!judge) return undefined;
  const votes = SEVERITIES.toReversed().flatMap((severity) => {
    const cast = judge.votes[severity];
    return cast ? `${cast} ${severity}` : [];
  });
  const ruling = judge.ruling === 'TRUE_POSITIVE' ? 'true positive' : 'contextual risk';
  const text = `${ruling}; ${judge.agreement} runs agree (${votes.join(', ')}); ${count(judge.failedRuns, 'failed run')}`;
  return judge.comment ? `${text}. ${judge.comment}` : text;
}

/** The judge's work on some skills, or nothing if it saw none of them. */
export function judgeText(skills: readonly SkillReport[]): string | undefined {
  const summaries = skills.flatMap(({ judge }) => judge ?? []);
  const [first] = summaries;
  if (!first) return undefined;
  const total = (key: Exclude<keyof typeof first, 'model' | 'verdict'>): number =>
    summaries.reduce((sum, summary) => sum + summary[key], 0);
  const facts = [
    `${count(total('runs'), 'run')} (${total('failedRuns')} failed)`,
    `${count(total('requests'), 'request')} (${total('cachedReplies')} more from the cache)`,
    `${count(total('inputTokens'), 'token')} in and ${total('outputTokens').toLocaleString('en')} out`,
    ...(total('dropped') > 0 ? [`${count(total('dropped'), 'finding')} dropped for want of evidence`] : []),
  ];
  return `Judged by ${first.model}: ${facts.join(', ')}.`;
}

/** What a report leaves out unless it is verbose. */
export function omittedText(notes: number, { skills }: ScanReport): string | undefined {
  const suppressed = skills.reduce((sum, skill) => sum + skill.suppressed.length, 0);
  const parts = [notes > 0 && count(notes, 'note'), suppressed > 0 && count(suppressed, 'suppressed finding')];
  const omitted = parts.filter(Boolean).join(' and ');
  return omitted ? `${omitted} not shown (--verbose).` : undefined;
}
