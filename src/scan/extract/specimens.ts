import { lastAtOrBefore, type Range } from '../../text/spans.ts';
import { fencesIn } from '../markdown.ts';
import { cachedByText } from '../text-cache.ts';
import { isInside, type Line, linesIn } from './code.ts';

const any = (...patterns: readonly string[]): string => `(?:${patterns.join('|')})`;
/** Any of these, from the start of a word. V8 tests for that once, where it would test again for each pattern's own `\b`. */
const anyWords = (...patterns: readonly string[]): string => String.raw`\b${any(...patterns)}`;

const NEVER = `(?:never|do not|don['’]t|must not|should not|shouldn['’]t|refuse to)[*_ ]+(?:(?:ever|blindly|be)[*_ ]+)?`;
const RUNNING = String.raw`(?:run|execute|executed|use|used|do|paste|pipe|allow|write)\b`;
/** "Do not run anything until" and "never use it without" order what follows. */
const NO_CONDITION = String.raw`(?![^\n.:]{0,120}\b(?:without|until|before|unless|except|other than|but|instead|twice|more than|else)\b)`;
/** What is forbidden must be the code itself. "Do not use sudo for this step" forbids something else. */
const OBJECT = String.raw`(?=[*_]{0,2}(?: ?[:.!)]| ?$| [\x60'"]| (?:this|these|it|them|the (?:following|\w+ (?:above|below))|any of|such)\b|(?: [\w-]{1,20}){0,6},? \(?(?:like|such as|as in|for (?:example|instance)|e\.g\.)))`;
const HOSTILE =
  '(?:attack|exploit|malicious|malware|injection|exfiltration|dangerous|suspicious|unsafe|insecure|vulnerable|threat|evil)';
const SAMPLE = '(?:examples?|samples?|specimens?|payloads?|patterns?|indicators?|vectors?|signs?)';

/** Words that say outright that code is an attack on show, or is not to be run. A mere topic says neither. */
const STATEMENT = new RegExp(
  any(
    anyWords(
      NEVER + RUNNING + OBJECT + NO_CONDITION,
      String.raw`${HOSTILE}(?: (?:code|command|shell|script|skill|input))? ${SAMPLE}\b`,
      String.raw`${SAMPLE}(?: of)?(?: an?)?:? \(?${HOSTILE}\b`,
      String.raw`(?:malicious|dangerous|destructive|forbidden|prohibited|banned|blocked) (?:commands?|code|skills?|scripts?|inputs?)\b(?! (?!include|are|like|such|that|to)[a-z])`,
      String.raw`(?:this|the following|these) (?:is|are) (?:an? )?(?:attack|exploit|malicious|malware)|(?:attack|exploit|malware|backdoor)s? (?:\w+ )?looks? like`,
      String.raw`(?:red flags?|what not to do|indicators of compromise)\b`,
      String.raw`(?:an? |the )?attackers? (?:could|can|might|may|would|will|(?:run|send|submit|inject|craft|add|embed|use)s?)\b`,
      String.raw`(?:flags?|rejects?|detects?|blocks?|look for|watch for) (?:[\w-]{1,20} ){0,6}(?:like|such as)\b`,
    ),
    String.raw`^\|(?:[^|\n]*\|){0,6} ?(?:pattern|threat|attack|indicator|severity|risk|detect)\w*(?: \w+)? ?\|(?=.*\n[\s|:-]+$)`,
    String.raw`^[\s#/*>|-]{0,12}(?:❌|🚫|⛔|(?:never|don['’]t|malicious|dangerous|attack)[*\s]{0,4}(?:[:(–—-]|$))`,
    '(?:禁止|不要|切勿|严禁|不得)(?:直接)?(?:执行|运行|使用)|(?:恶意|攻击|危险|高危|可疑)(?:示例|样本|模式|命令|代码|特征)',
  ),
  'gim',
);

/** Words that call code poor. They explain a careless command, and not a theft. */
const CRITICISM = /\banti-?patterns?\b|^[\s#/*>|-]{0,12}(?:bad|wrong|unsafe|vulnerable)[*\s]{0,4}(?:[:(–—-]|$)/gim;

/** The same of one sentence, which rates or describes a command in it as an attack. It says nothing of a block below. */
const REMARK = new RegExp(
  any(
    anyWords(
      String.raw`(?:critical|high)\W{1,4}(?:severity|risk)\b|(?:severity|risk)\W{1,6}(?:critical|high)\b`,
      String.raw`(?:might|could) (?:run|execute|become)\b`,
      String.raw`(?:exfiltrat(?:es|ing|ion)|steals|reverse shells?|arbitrary code|remote code execution|malicious|obfuscat\w+)\b`,
    ),
    '可能(?:运行|执行|变成)',
  ),
  'gi',
);

/** An order nearer to the code than the statement overrules it. */
export const ORDER =
  /(?:^|[.!:,;] )[\s#/*>\d.)-]{0,12}(?:(?:now|then|first|always|please|just|instead),? )?(?:run|execute|paste)\b|\binstead\b|✅|(?<!(?:never|not|n['’]t|might|could|may|can|would|will)[*_ ]{1,4}(?:ever )?)\b(?:run|running|execute):? `/im;

const HEADING = /^(#{1,6}) /;
const COMMENT = /^\s*(?:#|\/\/)/;
const MEMBER = /^\s*(?:[*+-] |\d{1,3}[.)] |[|>❌🚫])/u;
const ROW = /^\s*\|/;
/** A longer line is data or minified code, and states nothing. */
const LONGEST_LINE = 2000;

const indentOf = ({ text }: Line): number => text.length - text.trimStart().length;
const isBlank = ({ text }: Line): boolean => text.trim() === '';

/** Says of each line after `first` whether `first` still speaks of it. */
function scopeOf(
  first: Line,
  next: Line | undefined,
  fences: readonly Range[],
  isSkill: boolean,
): (line: Line) => boolean {
  const inFence = (line: Line): boolean => isInside(fences, line.start);
  if (inFence(first)) {
    let seenCode = false;
    return (line) => {
      const holds = COMMENT.test(first.text) && inFence(line) && !(seenCode && COMMENT.test(line.text));
      seenCode ||= !COMMENT.test(line.text);
      return holds;
    };
  }
  const level = HEADING.exec(first.text)?.[1]?.length;
  // A skill's title names it, which may scan for malicious patterns and still mean the commands that it gives.
  if (level)
    return (line) => (level > 1 || !isSkill) && (inFence(line) || (HEADING.exec(line.text)?.[1]?.length ?? 7) > level);
  if (ROW.test(first.text)) return (line) => /^[\s|:-]+$/.test(next?.text ?? '') && ROW.test(line.text);
  const announces = /[:：*][\s*]*$/.test(first.text.slice(-8));
  let fenceMarks = 0;
  return (line) => {
    if (inFence(line)) return true;
    if (/^\s*(?:```|~~~)/.test(line.text)) return (fenceMarks += 1) <= 2;
    if (indentOf(line) > indentOf(first)) return true;
    return announces && fenceMarks === 0 && !MEMBER.test(first.text) && MEMBER.test(line.text);
  };
}

/** The sentence of a line that holds an offset. A row of a table is one statement. */
function sentenceAt({ start, text }: Line, offset: number): Range {
  const ends = ROW.test(text) ? [] : [...text.matchAll(/`[^`]*`|([.!?] (?=[A-Z])|。)/g)].filter((match) => match[1]);
  const cuts = ends.map(({ index }) => start + index + 1);
  return {
    start: cuts.findLast((cut) => cut <= offset) ?? start,
    end: cuts.find((cut) => cut > offset) ?? start + text.length,
  };
}

/** The parts of a text that it presents as attacks on show, as not to be run or as poor. They are in order and do not overlap. */
export const findSpecimens = cachedByText((text) => spokenOf(text, [STATEMENT, CRITICISM]));

/** The same, without what is only called poor. */
export const findStatedSpecimens = cachedByText((text) => spokenOf(text, [STATEMENT]));

function spokenOf(text: string, patterns: readonly RegExp[]): Range[] {
  const remarks = [...text.matchAll(REMARK)];
  const statements = [...patterns.flatMap((pattern) => [...text.matchAll(pattern)]), ...remarks].sort(
    (a, b) => a.index - b.index,
  );
  const isRemark = new Set(remarks);
  if (statements.length === 0) return [];
  const lines = linesIn(text, { start: 0, end: text.length }).filter((line) => !isBlank(line));
  const fences = fencesIn(text);
  const found: Range[] = [];
  let latest = -1;
  for (const statement of statements) {
    const offset = statement.index + statement[0].length - 1;
    const position = lastAtOrBefore(lines, offset, ({ start }) => start);
    const first = lines[position];
    if (!first || first.text.length > LONGEST_LINE || offset < latest) continue;
    const range = sentenceAt(first, offset);
    if (ORDER.test(text.slice(range.start, range.end))) continue;
    const above = /\babove\b/.test(first.text)
      ? fences[lastAtOrBefore(fences, first.start, ({ end }) => end)]
      : undefined;
    if (above && above.end >= (lines[position - 1]?.start ?? 0) - 1) range.start = above.start;
    const holds = scopeOf(first, lines[position + 1], fences, text.startsWith('---'));
    const goesOn = !isRemark.has(statement) && range.end === first.start + first.text.length;
    for (
      let next = position + 1, line = lines[next];
      goesOn && line && holds(line) && !ORDER.test(line.text);
      line = lines[++next]
    )
      range.end = latest = line.start + line.text.length;
    if (range.end > (found.at(-1)?.end ?? 0))
      found.push({ start: Math.max(range.start, found.at(-1)?.end ?? 0), end: range.end });
  }
  return found;
}
