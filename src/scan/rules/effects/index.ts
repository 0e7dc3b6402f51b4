import type { Rule } from '../../rule.ts';

export const effectsRules: Rule[] = [];
