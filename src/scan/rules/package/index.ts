import type { Rule } from '../../rule.ts';

export const packageRules: Rule[] = [];
