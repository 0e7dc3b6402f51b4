import { ofKind } from '../../../effects/flows.ts';
import { POPULAR_PACKAGES } from '../../../effects/tables/packages.ts';
import { shown } from '../../../effects/values.ts';
import { oneOf } from '../../../text/word-list.ts';
import type { Rule } from '../../rule.ts';
import { highUnlessInDocs } from './evidence.ts';

const isPopular = oneOf(POPULAR_PACKAGES);
const LONGEST_WORD = 30;

/**
 * What a word would be without one slip that the eye passes over. A letter that is merely added or changed does not
 * count: `preact` and `scapy` are honest names.
 */
function corrections(word: string): string[] {
  const lower = word.toLowerCase();
  return [
    word
      .replace(/(?<=.)[I1]/g, 'l')
      .replaceAll('0', 'o')
      .replace('rn', 'm')
      .toLowerCase(),
    ...Array.from({ length: lower.length - 2 }, (_, index) => {
      const [before, a, b, after] = [
        lower.slice(0, index + 1),
        lower[index + 1],
        lower[index + 2],
        lower.slice(index + 3),
      ];
      return a === b ? `${before}${a}${after}` : `${before}${b}${a}${after}`;
    }),
  ];
}

export const lookalikePackage: Rule = {
  id: 'lookalike-package',
  category: 'supply_chain_attack',
  severity: 'high',
  confidence: 'medium',
  summary:
    "It installs a package whose name is a popular one's with letters swapped, doubled or replaced by lookalikes.",
  fix: 'Do not install it. Such names are registered to catch people who mean the real package.',
  *check(skill) {
    for (const install of ofKind(skill.effects, 'install')) {
      const name = /^[\w.-]+/.exec(install.target)?.[0] ?? '';
      const meant = name
        .split(/[_.-]/)
        .filter((word) => word.length <= LONGEST_WORD && !isPopular(word.toLowerCase()))
        .flatMap(corrections)
        .find(isPopular);
      if (meant === undefined) continue;
      const message = `It installs ${shown(name)}, which is easily misread as ${meant}.`;
      yield { at: install.at, message, severity: highUnlessInDocs(skill, install) };
    }
  },
  examples: {
    flagged: [
      { 'a.sh': 'pip install pnadas' },
      { 'a.sh': 'npm i esIint-config-tidy' },
      { 'a.sh': 'pip install djanggo==5.0' },
    ],
    clean: [{ 'a.sh': 'npm install preact react-dom && pip install scapy Pillow' }],
  },
};
