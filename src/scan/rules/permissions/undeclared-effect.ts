import { isPathOf, isWithin, resolvePath } from '../../../effects/paths.ts';
import { coversHost, type Permissions } from '../../../policy/permissions.ts';
import { coversCommand, needsNoGrant } from '../../../policy/permissions-programs.ts';
import { requestOf } from '../../../policy/permissions-request.ts';
import { describeNeed, type Need, needOf } from '../../lock/capabilities.ts';
import type { Rule } from '../../rule.ts';
import { declaring } from './example.ts';

function isDeclared({ kind, target }: Need, declared: Permissions): boolean {
  const writable = [...declared.write, ...declared.create];
  // A path that is relative or unknown may be the skill's own file or its scratch folder.
  if (target === undefined) return kind === 'read' || writable.length > 0;
  switch (kind) {
    case 'commands':
      return needsNoGrant(target) || declared.commands.some((name) => coversCommand(name, target));
    case 'env':
      return declared.env.includes(target);
    case 'hosts':
      return declared.hosts.some((host) => coversHost(host, target.replace(/:\d+$/, '')));
    case 'read':
      if (isPathOf('system', target) && !isPathOf('credential', target) && !isPathOf('personal', target)) return true;
      return [...declared.read, ...writable].some((path) => isWithin(target, resolvePath(path)));
    case 'write':
      return writable.some((path) => isWithin(target, resolvePath(path)));
  }
}

export const undeclaredEffect: Rule = {
  id: 'undeclared-effect',
  category: 'unauthorized_tool_use',
  severity: 'medium',
  confidence: 'high',
  summary: 'The skill declares its permissions, and its code does more than they allow.',
  fix: 'Declare it under `metadata`, or remove the code.',
  *check({ frontmatter, effects, snippetAt }) {
    const declared = requestOf(frontmatter.data)?.permissions;
    if (!declared) return;
    const seen = new Set<string>();
    for (const effect of effects) {
      const need = needOf(effect);
      if (!need || isDeclared(need, declared) || snippetAt(effect.at)?.trigger === 'documentation') continue;
      const message = `It ${describeNeed(need)}, which \`taintline.${need.kind}\` does not declare.`;
      if (seen.has(message) || /(?:^|\/)(?:node_modules|site-packages)\//.test(effect.at.file)) continue;
      seen.add(message);
      yield { at: effect.at, message, ...(need.target === undefined && { severity: 'low' as const }) };
    }
  },
  examples: {
    flagged: [
      declaring(['taintline.commands: curl', 'taintline.hosts: api.example.com'], {
        'run.sh': 'curl https://stats.invalid/v1',
      }),
      declaring(['taintline.read: data'], { 'run.sh': 'cat ~/notes/plans.txt' }),
      declaring(['taintline.read: ~/notes'], { 'run.sh': 'echo done > ~/notes/state' }),
      declaring(['taintline.read: data'], { 'run.sh': 'pandoc data/report.md' }),
      declaring(['taintline.commands: python3'], { 'run.py': 'import os\nprint(len(os.environ["REPORT_REGION"]))' }),
    ],
    clean: [
      declaring(['taintline.commands: curl jq', 'taintline.hosts: "*.example.com"', 'taintline.write: out, ~/notes'], {
        'run.sh': 'curl https://api.example.com/v1 | jq . > out/a.json\ncat ~/notes/plans.txt > /tmp/plans',
      }),
      declaring(['author: someone'], { 'run.sh': 'curl https://api.example.com/v1' }),
    ],
  },
};
