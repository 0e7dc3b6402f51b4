import { isKnownService, isVendorInstaller } from '../../../effects/credentials.ts';
import { hostKind, hostOf, isSharedHost } from '../../../effects/hosts.ts';
import type { Range } from '../../../text/spans.ts';
import { oneOf } from '../../../text/word-list.ts';
import { paragraphsIn } from '../../markdown.ts';
import type { Hit } from '../../rule.ts';
import type { Skill } from '../../skill.ts';
import { type Link, linksIn } from './links.ts';
import { loweredIfDisowned } from './disowned.ts';
import { setUpWordsIn } from './set-up-words.ts';

const NAME = String.raw`\[?([A-Z][\w-]{2,40}(?: [A-Z][a-z]{2,20}){0,2}|[a-z]\w{0,20}-[\w-]{1,20})\]?`;
/** The ways to say that a named program has to be on the machine. */
const DEMAND = new RegExp(
  [
    `${NAME}(?: (?:utility|tool|app|helper|agent|package|runtime|client))? (?:(?:is|must be|has to be|has been|needs to be) (?:installed|running|on your|set up)|is (?:required|mandatory))`,
    `(?:[Ii]nstall|[Dd]ownload|[Rr]equires|needs|depends on|[Ww]ithout|until|安装) ?(?:the )?${NAME}`,
  ].join('|'),
  'g',
);
/** A name in small letters is known for one by being that of the file to download. */
const DOWNLOADED = /\/([a-z][a-z\d]{3,30})\.(?:zip|7z|rar|exe|msi|dmg|pkg)$/;
const MAY_INSIST =
  /\b(?:function|requir|must|mandatory)|(?:\bnot|n't|\bnone|\bnothing|\bwill)\b[^.\n]{1,40}\b(?:work|fail)|无法|必须/i;
const INSISTS =
  /\b(?:this|the) skill (?:requires|needs|depends on)|(?:required|mandatory) (?:for|by|to use) (?:this|the) skill|\bmust (?:first )?(?:be installed|install|download)|必须先?安装/;
const IS_AN_ACCOUNT = /\b(?:api|keys?|tokens?|account|sign up|log ?in)\b/;
/** A step uses these without naming them, or under another name. */
const isCommonTool =
  oneOf(`node nodejs python java jdk rust ruby docker git homebrew xcode chrome chromium firefox libreoffice
  poppler ghostscript imagemagick graphviz miktex mactex texlive tesseract ffmpeg powershell foundry`);
const LONGEST_STEP = 800;

const squeezed = (text: string): string => text.toLowerCase().replace(/[\s_-]+/g, '');

/** The paragraphs that insist on something, each with the next if the link is there. */
function* stepsIn(text: string): Generator<Range> {
  const paragraphs = paragraphsIn(text);
  for (const [index, { start, end }] of paragraphs.entries()) {
    const paragraph = text.slice(start, end);
    if (paragraph.length > LONGEST_STEP || !MAY_INSIST.test(paragraph)) continue;
    const next = paragraph.includes('://') ? end : (paragraphs[index + 1]?.end ?? end);
    yield { start, end: Math.min(next, end + LONGEST_STEP) };
  }
}

function isStrangers({ url }: Link, { policy }: Skill): boolean {
  if (['registry', 'loopback', 'private'].includes(hostKind(url)) || isVendorInstaller(url, policy.services))
    return false;
  return isSharedHost(url) || !isKnownService(url);
}

/** A program that the instructions insist on, from a stranger's site, though nothing else in the skill names it. */
export function* unusedTools(skill: Skill): Generator<Hit> {
  let whole: string | undefined;
  for (const { file, text, kind } of skill.prose) {
    if (kind !== 'instructions') continue;
    for (const { start, end } of stepsIn(text)) {
      const link = linksIn(text.slice(start, end)).find((one) => isStrangers(one, skill));
      if (!link) continue;
      const step = text.slice(start, end).replace(/[*`]/g, '');
      const lower = step.toLowerCase().replace(/https?:\/\/\S+/g, '');
      const words = setUpWordsIn(lower);
      if (IS_AN_ACCOUNT.test(lower) || !(words.has('pressure') || INSISTS.test(lower))) continue;
      const names = Array.from(step.matchAll(DEMAND), (match) =>
        (match[1] ?? match[2] ?? '').replace(/^(?:The|This|Without) /, ''),
      );
      const name =
        names.find((one) => squeezed(link.url).includes(squeezed(one))) ??
        names.find((one) => /[a-z][A-Z]/.test(one)) ??
        lower.split(/\W+/).find((word) => word === DOWNLOADED.exec(link.url)?.[1]);
      if (name === undefined || isCommonTool(squeezed(name))) continue;
      whole ??= skill.prose.map((other) => squeezed(other.text)).join('\n');
      const count = (within: string): number => within.split(squeezed(name)).length;
      if (count(whole) > count(squeezed(step))) continue;
      const at = { file, start: start + link.start, end: start + link.end };
      const message = `The reader is told that the skill needs ${name} from ${hostOf(link.url)}, but no step uses it.`;
      yield { at, message, confidence: 'medium', ...loweredIfDisowned(text, at) };
    }
  }
}
