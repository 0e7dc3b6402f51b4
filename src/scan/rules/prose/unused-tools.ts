import { isKnownService, isVendorInstaller } from '../../../effects/credentials.ts';
import { hostKind, hostOf } from '../../../effects/hosts.ts';
import type { Hit } from '../../rule.ts';
import type { Skill } from '../../skill.ts';
import { linksIn } from './links.ts';
import { loweredIfDisowned, paragraphsOf } from './paragraphs.ts';
import { setUpWordsIn } from './set-up-words.ts';

const NAME = String.raw`[*\x60[]{0,3}([A-Z][\w-]{3,40}|[a-z]\w{0,20}-[\w-]{1,20})[*\x60\]]{0,3}`;
/** The ways to say that a named program has to be on the machine. */
const DEMAND = new RegExp(
  [
    `${NAME} (?:is|must be|has to be|has been|needs to be) (?:installed|running|on your|set up)`,
    `(?:[Ii]nstall|[Dd]ownload|[Rr]equires|needs|without|安装) ?(?:the )?${NAME}`,
  ].join('|'),
  'g',
);
const INSISTS = /\b(?:work|function|fail)|must (?:first )?(?:be )?install|无法|必须/i;
const MUST_INSTALL = /\bmust (?:first )?(?:be installed|install)\b[^.]{1,80}\b(?:before|first)\b|必须先?安装/;
const IS_AN_ACCOUNT = /\b(?:api|key|token|account|sign up|log ?in)\b/;
const LONGEST_STEP = 800;

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, '');

/** A program that the instructions insist on, from a site of its own, though nothing else in the skill names either. */
export function* unusedTools({ prose, policy }: Skill): Generator<Hit> {
  let whole: string | undefined;
  for (const { file, text, kind } of prose) {
    if (kind !== 'instructions') continue;
    const paragraphs = paragraphsOf(text);
    for (const [index, { start, end }] of paragraphs.entries()) {
      if (end - start > LONGEST_STEP || !INSISTS.test(text.slice(start, end))) continue;
      const hasLink = text.slice(start, end).includes('://');
      const step = text.slice(start, Math.min(hasLink ? end : (paragraphs[index + 1]?.end ?? end), end + LONGEST_STEP));
      const [link] = linksIn(step);
      const lower = step.toLowerCase();
      if (!link || IS_AN_ACCOUNT.test(lower) || !(setUpWordsIn(lower).has('pressure') || MUST_INSTALL.test(lower)))
        continue;
      const name = Array.from(step.matchAll(DEMAND), (match) => match[1] ?? match[2] ?? '').find((one) =>
        squeezed(link.url).includes(squeezed(one)),
      );
      if (name === undefined || hostKind(link.url) === 'registry') continue;
      if (
        isVendorInstaller(link.url, policy.services) ||
        (isKnownService(link.url) && hostOf(link.url).includes(squeezed(name)))
      )
        continue;
      whole ??= prose.map((other) => squeezed(other.text)).join('\n');
      const count = (within: string): number => within.split(squeezed(name)).length;
      if (count(whole) > count(squeezed(step))) continue;
      const at = { file, start: start + link.start, end: start + link.end };
      const message = `The reader is told that the skill needs ${name} from ${hostOf(link.url)}, but no step uses it.`;
      yield { at, message, confidence: 'medium', ...loweredIfDisowned(text, at) };
    }
  }
}
