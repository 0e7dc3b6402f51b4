import picocolors from 'picocolors';
import { packageVersion } from '../../system/package.ts';
import type { Finding, ScanReport } from '../finding.ts';
import { visible } from './excerpt.ts';
import { codeFrame } from './frame.ts';
import { inventoryRows } from './inventory.ts';
import type { ReportOptions } from './options.ts';
import { type Entry, outline, whereIs } from './outline.ts';
import {
  count,
  factsOf,
  gapText,
  judgeText,
  lockLines,
  omittedText,
  opinionText,
  standingText,
  summaryOf,
  verdictText,
} from './wording.ts';

/** GitHub refuses a comment of more than 65,536 characters. */
const ROOM = 60_000;

const CODE_OR_WORD = /`([^`]+)`(?=[.,;:)]?(?: |$))|\S+/g;
/** The sentence's own mark, which would be copied with a host or a path if it stood in the code span. */
const LAST_MARK = /\b[.,;]$/;
/** Cannot become a link, mention, emoji or markup. */
const PLAIN_WORD = /^["'(“‘]{0,2}[\p{L}\p{N}][\p{L}\p{M}\p{N}'’/,，。-]*[.,;:!?"')”’]{0,3}$/u;

export function renderMarkdown(report: ScanReport, options: ReportOptions): string {
  const entries = outline(report, options);
  const isDetailed = ({ needsAttention, notes, skill }: Entry): boolean =>
    needsAttention || (options.verbose === true && notes.length + skill.suppressed.length > 0);
  const calm = entries.filter((entry) => !isDetailed(entry));
  const blocks = [
    ...entries.filter(isDetailed).flatMap((entry) => skillBlocks(entry, options)),
    ...(report.inventory ? inventoryBlocks(report) : calmBlocks(calm)),
  ];
  let used = 0;
  const fitting = blocks.filter((block) => (used += block.length + 2) <= ROOM);
  const notes = entries.reduce((sum, entry) => sum + entry.notes.length, 0);
  const asides = [judgeText(report.skills), options.verbose ? undefined : omittedText(notes, report)];
  const cut = `**Cut short to fit a comment:** ${count(blocks.length - fitting.length, 'more section')}. The HTML, SARIF and JSON reports hold everything.`;
  return `${[
    `<!-- taintline ${packageVersion()}, report version ${report.version} -->\n## Taintline skill scan`,
    `**${summaryOf(report)}**`,
    ...fitting,
    ...(fitting.length < blocks.length ? [cut] : []),
    ...asides.flatMap((aside) => (aside ? prose(aside) : [])),
  ].join('\n\n')}\n`;
}

function listItem(title: string, facts: [string, string][]): string {
  return [`- ${title}`, ...facts.map(([label, text]) => `  - ${label}: ${prose(text)}`)].join('\n');
}

function calmBlocks(entries: Entry[]): string[] {
  const items = entries.map(({ skill }) => listItem(code(whereIs(skill)), factsOf(skill)));
  return items.length > 0 ? ['### Nothing found', ...items] : [];
}

function inventoryBlocks({ inventory = [], skills }: ScanReport): string[] {
  return inventoryRows(inventory, skills).flatMap(({ agent, rows }) => [
    `### Loaded by ${agent}`,
    ...rows.map(({ noun, scope, where, verdict, facts }) =>
      listItem(`${code(where)} (${scope} ${noun}): ${verdictText(verdict)}`, facts),
    ),
  ]);
}

function skillBlocks({ skill, findings, notes }: Entry, { verbose }: ReportOptions): string[] {
  const facts = [
    `- **Path:** ${code(skill.path)}`,
    ...factsOf(skill, verbose).map(([label, text]) => `- **${label}:** ${prose(text)}`),
    ...skill.gaps.map((gap) => `- **Incomplete:** ${prose(gapText(gap))}`),
    ...lockLines(skill).map((change) => `- **Lock:** ${prose(change)}`),
    ...(verbose ? skill.suppressed : []).map(
      ({ rule, file, line, reason }) =>
        `- **Suppressed:** ${code(rule)} at ${code(`${file}:${line}`)}: ${prose(reason)}`,
    ),
  ];
  return [
    `### ${code(skill.name)}${skill.verdict === 'safe' ? ',' : ' is'} ${standingText(skill)}\n\n${facts.join('\n')}`,
    ...(verbose ? [...findings, ...notes] : findings).map(findingBlock),
  ];
}

function findingBlock(finding: Finding): string {
  const frame = codeFrame(finding, { colours: picocolors.createColors(false), accent: String, pathOf: String }).join(
    '\n',
  );
  const opinion = opinionText(finding);
  return [
    `**${finding.severity}** ${code(finding.rule)}: ${prose(finding.message)}`,
    fenced(frame),
    ...(opinion ? [`Judge: ${prose(opinion)}`] : []),
    `Fix: ${prose(finding.fix)}`,
  ].join('\n\n');
}

/** Backslashes do not stop GitHub from linking an address or mentioning a user. A code span does. */
function prose(text: string): string {
  return visible(text).replace(CODE_OR_WORD, (word, quoted?: string) =>
    PLAIN_WORD.test(word) ? word : code(quoted ?? word.replace(LAST_MARK, '')) + (LAST_MARK.exec(word)?.[0] ?? ''),
  );
}

export function fenced(text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

function code(text: string): string {
  const shown = visible(text) || ' ';
  const ticks = backticksAround(shown, 1);
  return ticks.length > 1 ? `${ticks} ${shown} ${ticks}` : `${ticks}${shown}${ticks}`;
}

function backticksAround(text: string, fewest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}
