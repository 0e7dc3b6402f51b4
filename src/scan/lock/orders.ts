import { shown } from '../../effects/values.ts';
import { sha256 } from '../../system/digest.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { findTripwires } from '../../text/tripwires/index.ts';
import { isInstructionFile } from '../load/layout.ts';
import type { SkillFacts } from '../skill.ts';

interface Order {
  file: string;
  text: string;
  /** It is of a kind that the scanner knows from attacks, though it may be honest here. */
  isNotable: boolean;
}

const DIGEST_LENGTH = 8;
const MOST_SHOWN = 20;

function digestOf({ text }: Order): string {
  return sha256(text.replace(/\s+/g, ' ').trim(), 'base64url').slice(0, DIGEST_LENGTH);
}

/** Every line of a file that the agent loads, and the notable orders in the files that it may go on to read. */
function ordersOf({ files }: SkillFacts): Order[] {
  return files.flatMap(({ path: file, text, type }) => {
    if (text === undefined || (type !== 'markdown' && type !== 'text')) return [];
    const notable = findTripwires(text).filter(({ stance }) => stance === 'ordered');
    const lines = isInstructionFile(file) ? text.split('\n').filter((line) => /\p{L}/u.test(line)) : [];
    return [
      ...notable.map(({ start, end }) => ({ file, text: text.slice(start, end), isNotable: true })),
      ...lines.map((line) => ({ file, text: line, isNotable: false })),
    ];
  });
}

export function orderDigests(skill: SkillFacts): string {
  return [...new Set(ordersOf(skill).map(digestOf))].join('');
}

/** The orders that were not there when `digests` were taken, notable ones first. */
export function newOrders(skill: SkillFacts, digests: string): string[] {
  const known = new Set(digests.match(new RegExp(`.{${DIGEST_LENGTH}}`, 'g')));
  const added = ordersOf(skill)
    .filter((order) => !known.has(digestOf(order)) && known.add(digestOf(order)))
    .sort((a, b) => Number(b.isNotable) - Number(a.isNotable));
  const more = added.length > MOST_SHOWN ? [`and ${added.length - MOST_SHOWN} more new lines of instructions`] : [];
  return [
    ...added.slice(0, MOST_SHOWN).map(({ file, text }) => `${file} now says: ${shown(maskSecrets(text.trim()), 300)}`),
    ...more,
  ];
}
