import { messageOf } from '../system/errors.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import type { FileAccount, SkillReport } from './finding.ts';
import { MOST_FINDINGS, toFindings } from './hits.ts';
import { capabilitiesOf } from './lock/capabilities.ts';
import type { Rule } from './rule.ts';
import { declaredBy, gapsInSettings } from './settings/declared.ts';
import type { FileType, Skill, SkillFile } from './skill.ts';
import { withVerdict } from './verdict.ts';

const MOST_NAMED = 10;
/** Git puts these in every clone. They are checked like any file, but are not what the skill does. */
const GIT_SAMPLE = /^\.git\/hooks\/[\w-]+\.sample$/;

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
export function applyRules(skill: Skill, rules: readonly Rule[]): SkillReport {
  const declares = declaredBy(skill);
  const gaps = [...unreadFiles(skill.files), ...skill.gaps, ...gapsInSettings(skill, declares)];
  const findings = rules.flatMap((rule) => {
    try {
      const found = toFindings(rule, rule.check(skill), skill);
      // A baseline could accept all that are listed, and so pass the rest unseen.
      if (found.length >= MOST_FINDINGS)
        gaps.push({ reason: `the rule ${rule.id} lists no more than ${MOST_FINDINGS} findings` });
      return found;
    } catch (error) {
      gaps.push({ reason: `the rule ${rule.id} failed: ${maskSecrets(messageOf(error))}` });
      return [];
    }
  });
  const { path, name, kind } = skill;
  const files = skill.files.map(accountFor);
  const capabilities = capabilitiesOf(skill.effects.filter(({ at }) => !GIT_SAMPLE.test(at.file)));
  return withVerdict({
    path,
    name,
    kind,
    verdict: 'unknown',
    complete: false,
    capabilities,
    ...(declares && { declares }),
    gaps,
    findings,
    suppressed: [],
    files,
  });
}

/** A limit can leave out thousands of files for one reason. The file accounts still name each. */
function unreadFiles(files: readonly SkillFile[]): SkillReport['gaps'] {
  const counts = new Map<string, number>();
  const named = files.flatMap(({ path, unread }) => {
    if (!unread) return [];
    const count = (counts.get(unread.reason) ?? 0) + 1;
    counts.set(unread.reason, count);
    return count > MOST_NAMED ? [] : [{ file: path, reason: unread.reason }];
  });
  const rest = [...counts].filter(([, count]) => count > MOST_NAMED);
  return [
    ...named,
    ...rest.map(([reason, count]) => ({ reason: `${count - MOST_NAMED} more were not read: ${reason}` })),
  ];
}

function accountFor({ path: file, type, format, unread, note }: SkillFile): FileAccount {
  if (unread) return { file, type: format, analysis: 'unread', reason: unread.reason };
  const reason =
    note ?? (type === 'code' ? 'its language has no parser, so it is read by its tokens and as text' : undefined);
  return { file, type: format, analysis: ANALYSIS[type], ...(reason && { reason }) };
}
