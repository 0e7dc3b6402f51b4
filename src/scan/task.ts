import type { Policy } from '../policy/schema.ts';
import { applyRules } from './apply-rules.ts';
import type { SkillReport } from './finding.ts';
import { readBundles } from './load/bundles.ts';
import type { Target } from './load/targets.ts';
import { buildSkill } from './build-skill.ts';
import { compilePatterns } from './patterns.ts';
import type { Rule } from './rule.ts';
import { rules } from './rules/index.ts';
import type { SkillFacts } from './skill.ts';

export interface Task {
  target: Target;
  policy: Policy;
  /** Whether reviewers will want the skill's files and effects. */
  withFacts: boolean;
}

export interface Scanned {
  report: SkillReport;
  facts?: SkillFacts;
}

let compiled: { patterns: string; rules: Rule[] } | undefined;

/** The built-in rules and the user's. A worker gets the same policy with each task, and compiles it once. */
export async function rulesFor(policy: Policy): Promise<Rule[]> {
  const patterns = JSON.stringify(policy.scan.rules);
  if (compiled?.patterns !== patterns)
    compiled = { patterns, rules: [...rules, ...(await compilePatterns(policy.scan.rules, rules))] };
  return compiled.rules;
}

/** Scans one target, on whichever thread calls it. */
export async function runTask({ target, policy, withFacts }: Task): Promise<Scanned[]> {
  const allRules = await rulesFor(policy);
  const scanned: Scanned[] = [];
  for await (const bundle of readBundles(target)) {
    const skill = await buildSkill(bundle, policy);
    const { path, name, description, kind, frontmatter, files, effects } = skill;
    const facts = withFacts ? { path, name, description, kind, frontmatter, files, effects } : undefined;
    scanned.push({ report: applyRules(skill, allRules), facts });
  }
  return scanned;
}
