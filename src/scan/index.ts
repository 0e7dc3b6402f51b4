import { resolve } from 'node:path';
import { type Policy, type PolicyInput, resolvePolicy } from '../policy/schema.ts';
import { UsageError } from '../system/errors.ts';
import { applyRules } from './apply-rules.ts';
import { nothingFound } from './batch.ts';
import type { SkillReport } from './finding.ts';
import { isCallable, isFolderKind } from './kinds.ts';
import { readBundles } from './load/bundles.ts';
import { findTargets } from './load/targets.ts';
import { buildSkill } from './build-skill.ts';
import type { Bundle, Skill } from './skill.ts';
import { suppressorFor } from './suppress.ts';
import { rulesFor } from './task.ts';
import { withVerdict } from './verdict.ts';

export { scan, type ScanOptions } from './batch.ts';
export type {
  AgentInventory,
  Category,
  Confidence,
  Declared,
  FileAccount,
  Finding,
  Place,
  ScanReport,
  Severity,
  SkillReport,
} from './finding.ts';
export { createJudge, type JudgeOptions } from './judge/index.ts';
export { type Format, renderReport, type ReportOptions } from './report/index.ts';
export { installedFolders } from './agents/installed.ts';
export type { Kind } from './kinds.ts';
export type { Reviewer } from './rule.ts';
export type { Skill, SkillFacts, SkillFile } from './skill.ts';
export { outcomeOf } from './verdict.ts';

/** Scans one skill (a folder, its SKILL.md or an archive) on the calling thread. */
export async function scanSkill(path: string, options: { policy?: PolicyInput } = {}): Promise<SkillReport> {
  const policy = resolvePolicy(options.policy);
  return reportOn(await loadSkill(path, policy), policy);
}

/** Reads and analyses one skill: its files, prose, code and effects. A plugin comes without its skills. */
export async function loadSkill(path: string, policy: Policy = resolvePolicy()): Promise<Skill> {
  const bundles: Bundle[] = [];
  const found = findTargets(path);
  const skills = found.filter(({ kind }) => isFolderKind(kind) || isCallable(kind) || kind === 'archive');
  // A project's own settings and instructions are no second skill.
  const targets = skills.length > 0 ? skills : found;
  const isPlugin = targets[0]?.kind === 'plugin' && resolve(targets[0].path) === resolve(path);
  for (const target of isPlugin ? targets.slice(0, 1) : targets) {
    for await (const bundle of readBundles(target)) {
      if (bundles.push(bundle) > 1) throw new UsageError(`${path} holds more than one skill. Name the folder of one.`);
    }
  }
  if (!bundles[0]) throw nothingFound(path);
  return buildSkill(bundles[0], policy);
}

/** Applies the rules and the policy's suppressions to a skill from `loadSkill`. */
export async function reportOn(skill: Skill, policy: Policy = resolvePolicy()): Promise<SkillReport> {
  return withVerdict(applyRules(skill, await rulesFor(policy)), suppressorFor(policy.scan));
}
