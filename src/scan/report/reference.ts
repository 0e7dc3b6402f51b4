import { maskSecrets } from '../../text/secrets/index.ts';
import { AITECH } from '../finding.ts';
import type { Example } from '../rule.ts';
import type { RuleEntry } from './catalogue.ts';
import { visible } from './excerpt.ts';
import { fenced } from './markdown.ts';

const EXAMPLE_SIZE = { lines: 12, columns: 200 };

/** One rule a line, under its category. */
export function listRules(rules: readonly RuleEntry[]): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const groups = byCategory(rules).map(([title, members]) =>
    [
      title,
      ...members.map(
        ({ id, severity, summary }) => `  ${id.padEnd(width)}  ${severity.padEnd(8)}  ${visible(summary)}`,
      ),
    ].join('\n'),
  );
  return `${groups.join('\n\n')}\n\nRun \`taintline rules <rule>\` for a rule's fix and examples.\n`;
}

export function explainRule(rule: RuleEntry): string {
  const examples = examplesOf(rule).map(([title, text]) => `${title}\n${text.replace(/^(?=.)/gm, '    ')}`);
  const head = `${rule.id}: ${visible(rule.summary)}\n${titleOf(rule.category)}; ${gradeOf(rule)}`;
  return `${[head, `Fix: ${visible(rule.fix)}`, ...examples].join('\n\n')}\n`;
}

/** The page `docs/rules.md`. */
export function rulesPage(rules: readonly RuleEntry[]): string {
  const sections = byCategory(rules).flatMap(([title, members]) => [
    `## ${title}`,
    ...members.flatMap((rule) => [
      `### ${rule.id}`,
      `${rule.summary} (${gradeOf(rule)})`,
      `Fix: ${rule.fix}`,
      ...examplesOf(rule).flatMap(([heading, text]) => [heading, fenced(text)]),
    ]),
  ]);
  return `${[
    '# Rules',
    '<!-- Generated from the rules by `npm run docs:rules`. Do not edit. -->',
    'High and critical mean "do not install". A finding may be milder or graver than its rule, by what was seen.\n' +
      'Rules with `judge` in their name apply only with `--use-llm`. `taintline rules <rule>` shows one in the terminal.',
    ...sections,
  ].join('\n\n')}\n`;
}

function byCategory(rules: readonly RuleEntry[]): [title: string, rules: RuleEntry[]][] {
  const sorted = rules.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const categories = [...new Set(rules.map(({ category }) => category))].sort();
  return categories.map((name) => [titleOf(name), sorted.filter(({ category }) => category === name)]);
}

function titleOf(category: RuleEntry['category']): string {
  return `${category} (${AITECH[category]})`;
}

function gradeOf({ severity, confidence }: RuleEntry): string {
  return `${severity} severity, ${confidence} confidence`;
}

/** The first example of each kind that is all text. */
function examplesOf({ examples }: RuleEntry): [title: string, text: string][] {
  const kinds = { 'Flagged:': examples?.flagged, 'Not flagged:': examples?.clean };
  return Object.entries(kinds).flatMap(([title, candidates]): [string, string][] => {
    const example = candidates?.find((files) => Object.values(files).every((content) => typeof content === 'string'));
    return example ? [[title, showFiles(example)]] : [];
  });
}

function showFiles(example: Example): string {
  const files = Object.entries(example).map(([path, content]) => {
    const lines = maskSecrets(typeof content === 'string' ? content : '')
      .trim()
      .split('\n')
      .map(visible);
    const shown = lines
      .slice(0, EXAMPLE_SIZE.lines)
      .map((line) => (line.length > EXAMPLE_SIZE.columns ? `${line.slice(0, EXAMPLE_SIZE.columns)}…` : line));
    return [`==> ${visible(path)}`, ...shown, ...(lines.length > shown.length ? ['…'] : [])].join('\n');
  });
  return files.join('\n');
}
