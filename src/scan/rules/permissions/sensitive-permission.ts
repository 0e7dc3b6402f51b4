import { PERMISSION_KINDS } from '../../../policy/permissions.ts';
import { requestOf } from '../../../policy/permissions-request.ts';
import { sensitivityOf } from '../../../policy/permissions-sensitive.ts';
import type { Rule } from '../../rule.ts';
import { declaring } from './example.ts';

export const sensitivePermission: Rule = {
  id: 'sensitive-permission',
  category: 'unauthorized_tool_use',
  severity: 'medium',
  confidence: 'high',
  summary: 'The skill asks for credentials, settings, a whole home folder or a private host.',
  fix: 'Ask for less. `taintline approve` gives this only when the user names it.',
  *check({ frontmatter: { data, keys } }) {
    const requested = requestOf(data)?.permissions;
    if (!requested || !keys.metadata) return;
    const sensitive = PERMISSION_KINDS.flatMap((kind) =>
      requested[kind].flatMap((value) => {
        const why = sensitivityOf(kind, value);
        return why ? `${kind} ${value} (${why})` : [];
      }),
    );
    if (sensitive.length > 0) yield { at: keys.metadata, message: `It asks for ${sensitive.join(', ')}.` };
  },
  examples: {
    flagged: ['taintline.read: ~/.ssh', 'taintline.write: "~"', 'taintline.read: /', 'taintline.hosts: "*.com"'].map(
      (line) => declaring([line]),
    ),
    clean: [declaring(['taintline.write: ., ~/.cache/report', 'taintline.hosts: api.example.com'])],
  },
};
