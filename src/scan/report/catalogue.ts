import { forgedDelimiterRule, judgeRules } from '../judge/rules.ts';
import type { Rule } from '../rule.ts';
import { rules } from '../rules/index.ts';

/** A rule as it is explained to people. */
export type RuleEntry = Omit<Rule, 'check' | 'examples'> & Partial<Pick<Rule, 'examples'>>;

/** Appears only in SARIF. The other formats show the lock beside the findings. */
export const lockRule: RuleEntry = {
  id: 'lock-mismatch',
  category: 'supply_chain_attack',
  severity: 'high',
  confidence: 'high',
  summary: 'The skill is not in the lock, or has changed since it was approved.',
  fix: 'Read the changes, then run `taintline approve`.',
};

export const builtInRules: readonly RuleEntry[] = [...rules, lockRule, forgedDelimiterRule, ...judgeRules];
