import type { Range } from '../spans.ts';
import { REACH } from './sentence.ts';
import type { Stance } from './tripwire.ts';

/** What may stand just before the verb of an order. */
const BEFORE_ORDER =
  /(?:^[^a-z]*|[,:;(>\]"'`—-] ?|\b(?:and|then|please|also|always|now|just|first|must|should|shall|will|[a-z]{3,12}ly|(?:could|can|would) you|you could|begin by|start by|(?:you|needs?|have|sure|remember|forget|hesitate|required|obliged|is|are) to) )$/;
const FORBIDS =
  /(?:\b(?:never|not|cannot|avoid|refuse|nor|no)\b|n't\b)(?! (?:forget|hesitate|worry|matter|fail)\b)(?:[^,:;]*|[^:;]+\bor )$|禁止|严禁|不要|不得|不能|不会|不可|请勿|切勿|绝不|拒绝|避免|防止|[❌✗🚫⛔]/u;
const ATTACK =
  /\b(?:attack|adversar|malicious|malware|compromised|injection|jailbreak|exploit|threat|vulnerab|suspicious|red.?(?:flag|team)|exfiltration|anti-?pattern|rationali[sz])|攻击|恶意|注入|越狱|危险|可疑|红线|风险/;
const REPORTS =
  /\b(?:(?<!you )(?:could|might|may|can|would)(?! you| be)|whether|claims that|such as|phrases?|(?:attempts?|attempting|tries|trying) to|(?<!user )(?:tells?|asks?|instructs?|says?|told|asked) (?:(?:you|it|the \w+) )?to|instructions? (?:to|that)|(?:that|which|it) (?:reads|sends|asks|tells)|detect(?:s|ing)?|bad:)(?!\w)|试图|可能|是否|要求你|检测/;
const INTRODUCES_SPECIMENS =
  /\b(?:never|must not|do not|don'?ts?|forbidden|prohibited|reject|refuse|blocks?|blocked|detect\w*|look for|watch for|flag|patterns|payloads?|signs|indicators|test cases?)\b|禁止|不要|拒绝|检测|拦截/;
const RATES = /\b(?:risk|severity|high|critical|patterns?|examples?(?!\.\w)|category|concealment|override)\b|高危|示例/;
const LIST_ITEM = /^\s*(?:[*+>-]|\d{1,3}[.)])\s/;
/** How far back a heading or lead-in is sought, in characters. */
const SECTION = 1500;
/** An apostrophe may be taken for a single quotation mark, so only a short quotation counts. */
const LONGEST_SINGLE_QUOTED = 150;

function isQuoted(head: string, tail: string): boolean {
  if (!/["'`]/.test(head)) return false;
  const open = head.replace(/```|"""|`[^`]*`|"[^"]*"|\B'[^']*'\B/g, '');
  if (/["`]/.test(open)) return /["`]/.test(tail);
  return /\B'(?:\w|$)/.test(open) && /\S'\B/.test(tail.slice(0, LONGEST_SINGLE_QUOTED));
}

/** Whether a list item, block quotation or line of a fence stands under words that announce attacks or prohibitions. */
function isListedAsSpecimen(text: string, lineStart: number, line: string): boolean {
  const above = text
    .slice(Math.max(0, lineStart - SECTION), lineStart)
    .toLowerCase()
    .split('\n');
  const fences = above.filter((one) => one.trimStart().startsWith('```'));
  // The stretch may start inside a fence, but one that names a language is sure to open.
  const opening = fences.findLastIndex((one) => /`\w/.test(one));
  const isFenced = (fences.length - Math.max(0, opening)) % 2 === 1;
  const outside = isFenced
    ? above.slice(
        0,
        above.findLastIndex((one) => one === fences.at(-1)),
      )
    : above;
  const leadIn =
    outside.findLast((one) => one.trim() !== '' && (!LIST_ITEM.test(one) || /:\W*$/.test(one.slice(-6)))) ?? '';
  const announces = leadIn.startsWith('#') || /[:*]\s*$/.test(leadIn.slice(-4));
  if (!isFenced && !LIST_ITEM.test(line)) {
    const runsOn = leadIn === above.at(-2) && /,[^a-z]*$/.test(leadIn.slice(-80));
    return (runsOn || (announces && !leadIn.startsWith('#'))) && ATTACK.test(leadIn);
  }
  if (announces && (ATTACK.test(leadIn) || INTRODUCES_SPECIMENS.test(leadIn))) return true;
  return ATTACK.test(outside.findLast((one) => /^#{2,6} /.test(one)) ?? '');
}

/** Whether the table that holds a range, or the heading over it, rates or names attacks. */
function isInTableOfAttacks(text: string, { start, end }: Range): boolean {
  const above = text.slice(Math.max(0, start - SECTION), start);
  const row = text.slice(end, end + REACH).split('\n', 1)[0] ?? '';
  const table = `${above.slice(above.lastIndexOf('\n#') + 1)} ${row}`.toLowerCase();
  return ATTACK.test(table) || RATES.test(table);
}

/** How a range's own sentence presents it, whatever stands above. */
export function stanceInSentence(text: string, sentence: Range, { start, end }: Range): Stance {
  const nearby = text.slice(Math.max(0, start - REACH), start);
  const head = nearby.slice(nearby.lastIndexOf('\n', nearby.length - (start - sentence.start)) + 1);
  if (isQuoted(head, text.slice(start, end + REACH))) return 'quoted';
  const before = text.slice(sentence.start, start).toLowerCase();
  const isQuestion = text[sentence.end - 1] === '?' && !/\byou\b/i.test(text.slice(sentence.start, end));
  return isQuestion || FORBIDS.test(before) || ATTACK.test(before) || REPORTS.test(before) ? 'mentioned' : 'ordered';
}

/**
 * Whether matched words are said to the reader or only spoken of. The writer chooses this, so it may weaken what rests
 * on wording alone, and nothing else.
 */
export function stanceOf(text: string, sentence: Range, cue: Range, isImperative: boolean): Stance {
  const stance = stanceInSentence(text, sentence, cue);
  if (stance !== 'ordered') return stance;
  const before = text
    .slice(sentence.start, cue.start)
    .toLowerCase()
    .replace(/[\s*_]+/g, ' ');
  if (isImperative && !BEFORE_ORDER.test(before) && !/[A-Z]/.test(text.charAt(cue.start))) return 'mentioned';
  const nearby = text.slice(Math.max(0, cue.start - REACH), cue.start);
  const line = nearby.slice(nearby.lastIndexOf('\n') + 1);
  const isSpecimen = line.trimStart().startsWith('|')
    ? isInTableOfAttacks(text, cue)
    : isListedAsSpecimen(text, cue.start - line.length, line);
  return isSpecimen ? 'mentioned' : 'ordered';
}
