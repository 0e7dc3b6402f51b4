import type { Rule } from '../../rule.ts';
import { invalidPermissions } from './invalid-permissions.ts';
import { sensitivePermission } from './sensitive-permission.ts';
import { undeclaredEffect } from './undeclared-effect.ts';

export const permissionsRules: Rule[] = [undeclaredEffect, sensitivePermission, invalidPermissions];
