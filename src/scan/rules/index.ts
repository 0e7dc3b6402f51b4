import type { Rule } from '../rule.ts';
import { codeRules } from './code/index.ts';
import { effectsRules } from './effects/index.ts';
import { packageRules } from './package/index.ts';
import { permissionsRules } from './permissions/index.ts';
import { proseRules } from './prose/index.ts';

export const rules: readonly Rule[] = [
  ...effectsRules,
  ...codeRules,
  ...proseRules,
  ...permissionsRules,
  ...packageRules,
];
