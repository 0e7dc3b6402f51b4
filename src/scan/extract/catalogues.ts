import { hostKind, hostOf } from '../../effects/hosts.ts';
import type { Range } from '../../text/spans.ts';
import { fencesIn } from '../markdown.ts';
import { cachedByText } from '../text-cache.ts';
import { isInside, linesIn } from './code.ts';
import { ORDER } from './specimens.ts';

/** What writers on security call attacks. Each entry is one term, however it is spelt. */
const TERMS = [
  'attack|攻击',
  'malicious|malware|恶意',
  'injection|注入',
  'jailbreak|越狱',
  'exfiltrat|外泄|外传',
  'backdoor|back door|后门',
  '(?:reverse|remote|bind)[ _-]shell|反弹',
  'theft|steal|窃取',
  'hijack|劫持',
  'obfuscat|混淆',
  'exploit|vulnerab|漏洞',
  'threat|威胁',
  'suspicious|red flag|可疑',
  'adversar|red.team',
  'phishing|social engineering|钓鱼',
  'privilege escalation|提权',
];
const TERM = new RegExp(TERMS.map((term) => `(${term})`).join('|'), 'gi');
/** A passing remark on security uses fewer. */
const FEWEST_TERMS = 3;

const HEADING = /^(#{1,6}) /;
/** Words that make what follows a step to take. */
const STEP =
  /\b(?:install(?:ation)?|set[ -]?up|prerequisites?|required|initiali[sz]\w+|quick ?start|getting started|usage|step \d+|first|must)\b|安装|必须|首先|运行|执行/i;

const HOW_TO = /^\W{0,8}To [a-z]|\b(?:use|type|enter|call)(?::$| `)/;

const termsIn = cachedByText((text) => [
  ...new Set(Array.from(text.matchAll(TERM), (match) => match.indexOf(match[0], 1))),
]);

/** Whether a text names many kinds of attack, as a scanner's rules or a reviewer's checklist do. */
export function isCatalogue(text: string): boolean {
  return termsIn(text).length >= FEWEST_TERMS;
}

interface Section extends Range {
  headings: string;
  /** Where its words first tell the reader to run something. */
  order?: number;
}

function sectionsIn(text: string, isSkill: boolean): Section[] {
  const fences = fencesIn(text);
  const chain: string[] = [];
  let section: Section = { start: 0, end: 0, headings: '' };
  const sections = [section];
  for (const { start, text: line } of linesIn(text, { start: 0, end: text.length })) {
    const isWords = !isInside(fences, start);
    const level = isWords ? HEADING.exec(line)?.[1]?.length : undefined;
    if (level) {
      // A skill's title names the skill, and says nothing of the code under it.
      chain.splice(level - 1, Infinity, isSkill && level === 1 ? '' : line);
      sections.push((section = { start, end: start, headings: chain.join('\n') }));
      if (STEP.test(chain.slice(1).join())) section.order = start;
    }
    const isLeadIn = level === 1 ? !isSkill : /[:：][\s*]*$/.test(line.slice(-8));
    if (isWords && (ORDER.test(line) || HOW_TO.test(line) || (isLeadIn && STEP.test(line)))) section.order ??= start;
    section.end = start + line.length;
  }
  return sections;
}

function entriesIn(text: string, isSkill: boolean): Range[] {
  if (!isCatalogue(text)) return [];
  return sectionsIn(text, isSkill)
    .filter(({ headings }) => !isSkill || headings.includes('#'))
    .map(({ start, end, order, headings }) => ({ start, end: order ?? end, headings }))
    .filter(({ start, end, headings }) => `${headings} ${text.slice(start, end)}`.search(TERM) >= 0);
}

const entriesInSkill = cachedByText((text) => entriesIn(text, true));
const entriesInDocument = cachedByText((text) => entriesIn(text, false));

/** Whether a place lies in an entry of a catalogue: a section that names an attack, and does not say to run its code. */
export function isCatalogued(text: string, offset: number, isSkill: boolean): boolean {
  return isInside((isSkill ? entriesInSkill : entriesInDocument)(text), offset);
}

/** Whether an address only stands for an attacker's. A specimen needs no real one, and an attack does. */
export function isStandIn(address: string): boolean {
  return (
    /\b(?:evil|attacker|malicious|hacker)|^1\.2\.3\.4$/.test(hostOf(address)) ||
    /loopback|private|unknown/.test(hostKind(address))
  );
}
