import { requestOf } from '../../../policy/permissions-request.ts';
import type { Rule } from '../../rule.ts';
import { declaring } from './example.ts';

export const invalidPermissions: Rule = {
  id: 'invalid-permissions',
  category: 'policy_violation',
  severity: 'low',
  confidence: 'high',
  summary: 'A declared permission cannot be understood, so it will not be granted.',
  fix: 'Under `metadata`, give each of the `taintline.*` keys one comma-separated string.',
  *check({ frontmatter: { data, keys } }) {
    const problems = requestOf(data)?.problems ?? [];
    if (problems.length > 0 && keys.metadata) yield { at: keys.metadata, message: `${problems.join('; ')}.` };
  },
  examples: {
    flagged: [declaring(['taintline.network: example.com']), declaring(['taintline.hosts: https://example.com/v1'])],
    clean: [declaring(['taintline.hosts: example.com, example.com:8443'])],
  },
};
