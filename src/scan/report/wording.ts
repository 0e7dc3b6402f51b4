import {
  atLeast,
  type FileAccount,
  type Finding,
  type RunSummary,
  type ScanReport,
  SEVERITIES,
  type SkillReport,
} from '../finding.ts';
import { isCallable, isFolderKind, type Kind, KINDS } from '../kinds.ts';
import { byVerb } from '../lock/capabilities.ts';
import { breaksLock } from './outline.ts';

const VERDICTS = ['malicious', 'suspicious', 'unknown', 'safe'] as const;

const NOUNS: Record<Kind, string> = {
  skill: 'skill',
  plugin: 'plugin',
  command: 'command',
  agent: 'sub-agent',
  instructions: 'instruction file',
  settings: 'settings file',
  marketplace: 'marketplace',
  extension: 'extension',
};

/** For each verb, unless the report is verbose. */
const MOST_CAPABILITIES = 8;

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

export function nounOf(kind: Kind = 'skill'): string {
  return NOUNS[kind];
}

/** A scan shows what it found. It cannot show that there is nothing to find, so no report says "safe". */
export function verdictText(verdict: SkillReport['verdict']): string {
  return verdict === 'safe' ? 'nothing found' : verdict;
}

/** `Scanned 12 skills and 1 settings file (80 files): 1 malicious, 12 with nothing found.` */
export function summaryOf({ skills }: ScanReport): string {
  if (skills.length === 0) return 'Nothing found: there are no skills, agent settings or instructions here.';
  const files = skills.reduce((sum, skill) => sum + skill.files.length, 0);
  const kinds = KINDS.flatMap((wanted) => {
    const { length } = skills.filter(({ kind = 'skill' }) => kind === wanted);
    return length > 0 ? count(length, NOUNS[wanted]) : [];
  });
  const scanned = `Scanned ${kinds.join(', ').replace(/, (?!.*, )/, ' and ')} (${count(files, 'file')})`;
  const tally = VERDICTS.flatMap((verdict) => {
    const { length } = skills.filter((skill) => skill.verdict === verdict);
    return length > 0 ? `${length} ${verdict === 'safe' ? 'with nothing found' : verdict}` : [];
  });
  const incomplete = skills.filter(({ complete }) => !complete).length;
  const unlocked = skills.filter(breaksLock).length;
  const warnings = [
    incomplete > 0 ? ` Incomplete: ${incomplete} could not be checked in full.` : '',
    unlocked > 0 ? ` Lock: ${count(unlocked, 'skill')} changed or not approved.` : '',
  ].join('');
  const isCalm = !warnings && skills.every(({ verdict }) => verdict === 'safe');
  return `${scanned}: ${isCalm ? 'nothing found' : tally.join(', ')}.${warnings}`;
}

export function adviceOn(skill: SkillReport): string | undefined {
  const { kind = 'skill', verdict, lock } = skill;
  if (lock?.override) return 'approved in spite of this';
  if (verdict === 'safe') return breaksLock(skill) ? 'it needs your approval' : undefined;
  if (verdict === 'unknown') return 'could not be checked in full';
  const use = isFolderKind(kind) || isCallable(kind) ? 'install' : 'let an agent load it';
  return verdict === 'malicious' ? `do not ${use}` : `read the findings before you ${use}`;
}

/** `malicious: do not install` */
export function standingText(skill: SkillReport): string {
  return [verdictText(skill.verdict), adviceOn(skill)].filter(Boolean).join(': ');
}

/** Which entry points ran, failed, were stopped or were skipped. */
function runFacts({ entries, durationMs }: RunSummary, verbose: boolean): [string, string][] {
  const labels = { ran: 'Ran', failed: 'Failed', stopped: 'Stopped', skipped: 'Skipped' };
  const groups = Object.entries(labels).flatMap(([status, label]): [string, string][] => {
    const names = entries
      .filter((entry) => entry.status === status)
      .map(
        ({ kind, file, line, reason }) =>
          `${kind === 'script' ? file : `${file}:${line}`}${reason ? ` (${reason})` : ''}`,
      );
    const distinct = [...new Set(names)];
    const listed = distinct.slice(0, verbose ? Infinity : MOST_CAPABILITIES);
    const more = distinct.length > listed.length ? ` and ${distinct.length - listed.length} more` : '';
    return listed.length > 0 ? [[label, listed.join(', ') + more]] : [];
  });
  const time = `${count(entries.length, 'entry point')} in ${(durationMs / 1000).toFixed(1)} s`;
  return [['Watched', entries.length > 0 ? time : 'it has nothing to run'], ...groups];
}

/** What it can do, what it sets up and what it names that was not scanned, each under a label. */
export function factsOf(
  { capabilities, declares, judge, run, kind = 'skill' }: SkillReport,
  verbose = false,
): [label: string, text: string][] {
  const phrases = byVerb(capabilities ?? [], verbose ? Infinity : MOST_CAPABILITIES).join('; ');
  const isSilent = capabilities !== undefined && isFolderKind(kind);
  const facts: [string, string | undefined][] = [
    ['What it can do', phrases || (isSilent ? 'no code that runs programs or uses files or the network was seen' : '')],
    ['MCP servers', declares?.servers.join(', ')],
    ['Hooks', declares?.hooks.join(', ')],
    // A marketplace has each of these as a gap.
    ['Not opened', kind === 'marketplace' ? '' : declares?.unopened.join(', ')],
    ...(run ? runFacts(run, verbose) : []),
    ...(judge?.outvoted ?? [])
      .filter(({ severity }) => verbose || atLeast(severity, 'medium'))
      .map(({ severity, rule, file, line, message, agreement }): [string, string] => [
        'Outvoted',
        `${severity}[${rule}] ${file}:${line}, by ${agreement} runs: ${message}`,
      ]),
  ];
  return facts.flatMap(([label, text]) => (text ? [[label, text] as [string, string]] : []));
}

/** How a skill stands against the lock, a line for each change. */
export function lockLines({ lock }: SkillReport): string[] {
  if (!lock) return [];
  const { date, commit } = lock.since ?? {};
  const since = `${date ? ` on ${date}` : ''}${commit ? ` at commit ${commit.slice(0, 12)}` : ''}`;
  const status = {
    approved: lock.override ? `approved with an override: ${lock.override}` : 'approved',
    changed: `changed since it was approved${since}; read the changes, then run \`taintline approve\``,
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
  const total = (key: Exclude<keyof typeof first, 'model' | 'verdict' | 'skipped' | 'outvoted'>): number =>
    summaries.reduce((sum, summary) => sum + summary[key], 0);
  const skipped = summaries.filter((summary) => summary.skipped).length;
  const facts = [
    `${count(total('runs'), 'run')} (${total('failedRuns')} failed)`,
    `${count(total('requests'), 'request')} (${total('cachedReplies')} more from the cache)`,
    `${count(total('inputTokens'), 'token')} in and ${total('outputTokens').toLocaleString('en')} out`,
    ...(total('dropped') > 0 ? [`${count(total('dropped'), 'finding')} dropped for want of evidence`] : []),
    ...(skipped > 0 ? [`${count(skipped, 'skill')} not sent (llm.scope)`] : []),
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
