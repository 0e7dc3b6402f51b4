import type { Rule } from '../../rule.ts';

export const codeRules: Rule[] = [];
