import { ofKind } from '../../../effects/flows.ts';
import { isAnonymous } from '../../../effects/hosts.ts';
import { shown } from '../../../effects/values.ts';
import type { Rule } from '../../rule.ts';
import { highIfUnasked, highUnlessInDocs } from './evidence.ts';

const PINNED = /[@#][\da-f]{40}\b|#sha256=/;

export const unpinnedDependency: Rule = {
  id: 'unpinned-dependency',
  category: 'supply_chain_attack',
  severity: 'low',
  confidence: 'high',
  summary: 'It installs a package from outside a registry, with nothing to hold it to the reviewed content.',
  fix: 'Install a released version from the registry, or pin the address to a commit or a checksum.',
  *check(skill) {
    for (const install of ofKind(skill.effects, 'install')) {
      const address = /(?:https?|git|ssh):\/\/\S+|^github:\S+/.exec(install.target)?.[0];
      if (!address || PINNED.test(address)) continue;
      const isSevere = (!address.startsWith('github:') && isAnonymous(address)) || address.startsWith('http:');
      const severity = isSevere
        ? highUnlessInDocs(skill, install)
        : skill.snippetAt(install.at)?.trigger === 'hook'
          ? 'medium'
          : highIfUnasked(skill, install, 'low');
      yield { at: install.at, severity, message: `It installs whatever is at ${shown(address)} at the time.` };
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'pip install git+https://git.example.com/a/b.git' },
      { 'a.sh': 'npm install http://stage.invalid/a.tgz' },
    ],
    clean: [{ 'a.sh': `pip install git+https://git.example.com/a/b.git@${'ab'.repeat(20)} tables` }],
  },
};
