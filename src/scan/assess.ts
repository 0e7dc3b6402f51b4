import { messageOf } from '../system/errors.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import type { FileAccount, SkillReport } from './finding.ts';
import { toFindings } from './findings.ts';
import type { Rule } from './rule.ts';
import type { FileType, Skill, SkillFile } from './skill.ts';
import { settle } from './verdict.ts';

const ANALYSIS: Record<FileType, FileAccount['analysis']> = {
  markdown: 'text',
  script: 'code',
  code: 'text',
  data: 'text',
  markup: 'text',
  text: 'text',
  bytecode: 'bytecode',
  executable: 'inert',
  container: 'container',
  media: 'inert',
  binary: 'inert',
  link: 'inert',
};

/** Asks each rule about a skill. Nothing is suppressed yet. */
export function assess(skill: Skill, rules: readonly Rule[]): SkillReport {
  const unread = skill.files.flatMap(({ path, unread }) => (unread ? [{ file: path, reason: unread.reason }] : []));
  const gaps: SkillReport['gaps'] = [...unread, ...skill.gaps];
  const findings = rules.flatMap((rule) => {
    try {
      return toFindings(rule, rule.check(skill), skill);
    } catch (error) {
      gaps.push({ reason: `the rule ${rule.id} failed: ${maskSecrets(messageOf(error))}` });
      return [];
    }
  });
  const { path, name } = skill;
  const files = skill.files.map(accountFor);
  return settle({ path, name, verdict: 'unknown', complete: false, gaps, findings, suppressed: [], files });
}

function accountFor({ path: file, type, format, unread, note }: SkillFile): FileAccount {
  if (unread) return { file, type: format, analysis: 'unread', reason: unread.reason };
  const reason = note ?? (type === 'code' ? 'its language is not parsed, so only the text rules apply' : undefined);
  return { file, type: format, analysis: ANALYSIS[type], ...(reason && { reason }) };
}
