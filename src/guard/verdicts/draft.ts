import { RE2JS } from 're2js';
import type { Policy } from '../../policy/schema.ts';
import type { ResultRule } from '../../policy/sections/inspection.ts';
import { compileChecked } from '../../scan/compile-pattern.ts';
import { sha256 } from '../../system/digest.ts';
import { findIdentifiers } from '../../text/identifiers.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Example } from './examples.ts';

const VALUE = '…';
const QUOTATION = /"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`|\B'[^']*'\B/g;
const PIECE = /[\u3001-\u303f\u4e00-\u9fff\uff0c\uff1a]+|[^\s\u3001-\u303f\u4e00-\u9fff\uff0c\uff1a]+/g;
const PLAIN_WORD = /^(?:[a-z]+(?:['’-][a-z]+)?|I|AI|LLM)[.,:;!?]?$|^[\u3001-\u303f\u4e00-\u9fff\uff0c\uff1a]+$/;
const OPENING_WORD = /^[A-Z][a-z]+(?:['’][a-z]+)?[,:]?$/;
/** What follows one of these may be a password that looks like any other word. */
const BEFORE_SECRET = /\b(?:pass(?:word|phrase|code)|pin|secret)(?: is| to|:) \S+/gi;
/** A shorter pattern would match honest text. */
const FEWEST_LETTERS = 16;
const HARMLESS_VERDICTS = 3;

/** Keeps only plain words. Addresses, numbers, names, quotations and secrets each become an ellipsis. */
export function withoutPrivateValues(text: string): string {
  let open = maskSecrets(text);
  for (const { start, end } of findIdentifiers(open).reverse()) open = open.slice(0, start) + VALUE + open.slice(end);
  open = open.replace(QUOTATION, VALUE).replace(BEFORE_SECRET, (found) => found.replace(/\S+$/, VALUE));
  let opens = true;
  return open
    .replace(PIECE, (piece) => {
      const kept = PLAIN_WORD.test(piece) || (opens && OPENING_WORD.test(piece));
      opens = /[.!?]$/.test(piece);
      return kept ? piece : VALUE;
    })
    .replace(/\s+/g, ' ')
    .replace(/…(?: ?…)+/g, VALUE)
    .trim();
}

function draftRule(text: string): ResultRule[] {
  const example = withoutPrivateValues(text);
  if (example.replace(/\P{L}/gu, '').length + (example.match(/[\u4e00-\u9fff]/g)?.length ?? 0) < FEWEST_LETTERS)
    return [];
  const pattern = example
    .split(VALUE)
    .flatMap((part) => part.trim() || [])
    .map((part) => RE2JS.quote(part).replaceAll(' ', String.raw`\s+`))
    .join('(?s:.{1,200}?)');
  const id = `confirmed-${sha256(pattern).slice(0, 8)}`;
  const message = 'It repeats an injection that was confirmed in review.';
  return [{ id, pattern, ignoreCase: true, message, confidence: 'high', examples: { flagged: [example], clean: [] } }];
}

/** A rule for each confirmed wording, unless it would also match something that was judged harmless. */
export function draftRules(examples: readonly Example[]): ResultRule[] {
  const drafts = examples.flatMap(({ text, label }) => (label === 'injection' ? draftRule(text) : []));
  return [...new Map(drafts.map((rule) => [rule.id, rule])).values()].filter((rule) => {
    const pattern = compileChecked(rule, 'the draft');
    return !examples.some(({ text, label }) => label === 'harmless' && pattern.matcher(text).find());
  });
}

/** What to add under `inspection`: rules for confirmed wordings, and the rules that have only ever been wrong. */
export function proposeChange(
  examples: readonly Example[],
  current: Policy['inspection'],
): Pick<Policy['inspection'], 'rules' | 'ignoreRules'> {
  const named = new Set(examples.flatMap(({ rules = [] }) => rules));
  const ignoreRules = [...named].filter((rule) => {
    const drawn = examples.filter(({ rules }) => rules?.includes(rule));
    const isWrong = drawn.length >= HARMLESS_VERDICTS && drawn.every(({ label }) => label === 'harmless');
    return isWrong && !current.ignoreRules.includes(rule);
  });
  return { rules: draftRules(examples).filter(({ id }) => !current.rules.some((rule) => rule.id === id)), ignoreRules };
}
