import picocolors from 'picocolors';
import type { Colors } from 'picocolors/types.js';
import type { Finding, ScanReport, SkillReport } from '../finding.ts';
import { isFolderKind } from '../kinds.ts';
import { visible } from './excerpt.ts';
import { codeFrame } from './frame.ts';
import { inventoryRows } from './inventory.ts';
import type { ReportOptions } from './options.ts';
import { type Entry, outline, pathIn, whereIs } from './outline.ts';
import {
  accountText,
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

const SEVERITY_COLOUR = { critical: 'red', high: 'red', medium: 'yellow', low: 'blue', info: 'blue' } as const;
const VERDICT_COLOUR = { malicious: 'red', suspicious: 'yellow', unknown: 'magenta', safe: 'green' } as const;

/** Further findings of one rule in one skill take a line each, so that the others stay in sight. */
const FRAMES_PER_RULE = 2;
/** More of those with nothing found would push the findings out of sight. */
const MOST_CALM = 40;

export function renderTerminal(report: ScanReport, options: ReportOptions): string {
  const { verbose = false } = options;
  const colours = picocolors.createColors(options.colour ?? false);
  const entries = outline(report, options);
  const blocks = [
    ...inventoryBlocks(report, colours),
    ...(verbose
      ? entries.flatMap((entry) => skillBlocks(entry, colours, true))
      : [report.inventory ? [] : calmLines(entries, colours), ...briefBlocks(entries, colours)]),
  ];

  const notes = entries.reduce((sum, entry) => sum + entry.notes.length, 0);
  const asides = [judgeText(report.skills), verbose ? undefined : omittedText(notes, report)];
  const worst = entries[0]?.skill.verdict ?? 'safe';
  blocks.push([
    colours.bold(colours[VERDICT_COLOUR[worst]](summaryOf(report))),
    ...asides.flatMap((aside) => (aside ? colours.dim(visible(aside)) : [])),
  ]);
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

function inventoryBlocks({ inventory = [], skills }: ScanReport, colours: Colors): string[][] {
  return inventoryRows(inventory, skills).map(({ agent, rows }) => [
    colours.bold(agent),
    ...rows.flatMap(({ noun, scope, where, verdict, facts }) => [
      `  ${noun.padEnd(17)}${colours.dim(scope.padEnd(8))}${visible(where)}  ${colours[VERDICT_COLOUR[verdict]](verdictText(verdict))}`,
      ...facts.map(([label, text]) => colours.dim(`${' '.repeat(27)}${label}: ${visible(text)}`)),
    ]),
  ]);
}

function calmLines(entries: Entry[], colours: Colors): string[] {
  const calm = entries.filter(({ needsAttention }) => !needsAttention);
  const notable = calm.filter(({ skill }) => isFolderKind(skill.kind ?? 'skill') || factsOf(skill).length > 0);
  const shown = notable.filter(
    ({ skill }, index) => index < MOST_CALM || !!skill.declares?.unopened.length || skill.judge?.outvoted,
  );
  const more = `and ${count(calm.length - shown.length, 'other')} with nothing found (--verbose).`;
  return [
    ...shown.flatMap(({ skill }) => headOf(skill, colours, false)),
    ...(shown.length > 0 && shown.length < calm.length ? [colours.dim(more)] : []),
  ];
}

/** One cause, such as a wrong key, can leave every skill incomplete. It is told once. */
function briefBlocks(entries: Entry[], colours: Colors): string[][] {
  const blocks: string[][] = [];
  const firstWith = new Map<string, string[]>();
  for (const entry of entries.filter(({ needsAttention }) => needsAttention)) {
    const { skill, findings } = entry;
    const cause = findings.length === 0 && !skill.lock ? JSON.stringify(skill.gaps) : undefined;
    const earlier = cause === undefined ? undefined : firstWith.get(cause);
    if (earlier) {
      earlier.push(`${colours.dim('the same for')} ${visible(whereIs(skill))}`);
      continue;
    }
    const [head = [], ...rest] = skillBlocks(entry, colours, false);
    if (cause !== undefined) firstWith.set(cause, head);
    blocks.push(head, ...rest);
  }
  return blocks;
}

function headOf(skill: SkillReport, colours: Colors, verbose: boolean): string[] {
  const verdict = colours[VERDICT_COLOUR[skill.verdict]](standingText(skill));
  return [
    `${colours.bold(`== ${visible(skill.name)}`)} ${colours.dim(`(${visible(skill.path)})`)} ${colours.bold(verdict)}`,
    ...factsOf(skill, verbose).map(([label, text]) => `   ${colours.dim(`${label}:`)} ${visible(text)}`),
    ...skill.gaps.map((gap) => `${colours.magenta('incomplete:')} ${visible(gapText(gap))}`),
    ...lockLines(skill).map((change) => `${colours.yellow('lock:')} ${visible(change)}`),
  ];
}

function skillBlocks({ skill, findings, notes }: Entry, colours: Colors, verbose: boolean): string[][] {
  const head = headOf(skill, colours, verbose);
  if (verbose) {
    return [
      head,
      ...[...findings, ...notes].map((finding) => diagnostic(finding, skill, colours)),
      skill.suppressed.map((one) => colours.dim(`suppressed ${oneLine(one, skill)} (${visible(one.reason)})`)),
      skill.files.map((account) => colours.dim(visible(`${account.file}: ${accountText(account)}`))),
    ];
  }
  const framed: Finding[] = [];
  const listed: Finding[] = [];
  for (const finding of findings) {
    const isRepeat = !finding.judge && framed.filter(({ rule }) => rule === finding.rule).length >= FRAMES_PER_RULE;
    (isRepeat ? listed : framed).push(finding);
  }
  return [
    head,
    ...framed.map((finding) => diagnostic(finding, skill, colours)),
    listed.map((finding) => `${colours.dim('also')} ${oneLine(finding, skill)}`),
  ];
}

function diagnostic(finding: Finding, skill: SkillReport, colours: Colors): string[] {
  const accent = colours[SEVERITY_COLOUR[finding.severity]];
  const opinion = opinionText(finding);
  const doubt = finding.confidence === 'low' ? colours.dim(' (low confidence)') : '';
  const remark = (name: string, text: string): string => `  ${colours.dim('=')} ${colours.bold(name)} ${visible(text)}`;
  return [
    colours.bold(`${accent(`${finding.severity}[${visible(finding.rule)}]`)}: ${visible(finding.message)}`) + doubt,
    ...codeFrame(finding, { colours, accent, pathOf: (file) => pathIn(skill, file) }),
    ...(opinion ? [remark('judge:', opinion)] : []),
    remark('fix:', finding.fix),
  ];
}

function oneLine({ severity, rule, file, line, message }: Finding, skill: SkillReport): string {
  return visible(`${severity}[${rule}] ${pathIn(skill, file)}:${line}: ${message}`);
}
