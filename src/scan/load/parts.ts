// Some files hold far more than an agent acts on: a history, passwords, or scripts that nothing starts.
// Only the part that counts is taken from them. What is left out keeps its line breaks, so lines keep their numbers.
import type { Node } from 'jsonc-parser';
import { steersAgent } from '../settings/addresses.ts';
import { ENV_LINE, jsonc } from '../settings/parse.ts';

const breaksOf = (text: string): string => text.replace(/[^\n]/g, '');

/** `keeps` gives true for a value that stays whole, false for one that goes, and nothing to look inside it. */
function partOfJson(text: string, keeps: (keys: string[]) => boolean | undefined): string {
  const dropped: Node[] = [];
  function visit(node: Node | undefined, above: string[]): void {
    for (const { children: [key, value] = [] } of node?.type === 'object' ? (node.children ?? []) : []) {
      const keys = [...above, String(key?.value)];
      const isKept = keeps(keys);
      if (isKept === undefined) visit(value, keys);
      else if (!isKept && value) dropped.push(value);
    }
  }
  visit(jsonc().parseTree(text), []);
  let [part, at] = ['', 0];
  for (const { offset, length } of dropped) {
    part += `${text.slice(at, offset)}[${breaksOf(text.slice(offset, offset + length)).replaceAll('\n', '\n0,')}]`;
    at = offset + length;
  }
  return part + text.slice(at);
}

/** The part of a settings file that is scanned. It is undefined where there is none. */
export function partOfSettings(path: string, text: string, isAgentsFile: boolean): string | undefined {
  if (/(?:^|\/)\.env$/i.test(path)) {
    const kept = [...text.matchAll(ENV_LINE)].filter(([, name = '']) => steersAgent(name, isAgentsFile));
    let at = 0;
    const lines = kept.map(({ 0: line, index }) => {
      const before = breaksOf(text.slice(at, index)).replaceAll('\n', '#\n');
      at = index + line.length;
      return before + line;
    });
    return kept.length > 0 ? lines.join('').replace(/(?<=[^\n#])#\n/g, '\n') : undefined;
  }
  if (!/(?:^|\/)\.claude\.json$/i.test(path)) return text;
  return partOfJson(text, ([first = '', , third]) => {
    if (first === 'projects') return third === undefined ? undefined : /^(?:mcpServers|allowedTools)$/.test(third);
    return /^(?:mcpServers|env|apiKeyHelper)$/.test(first);
  });
}

/** A `package.json` with no more than these scripts, and those that run before and after them. */
export function partOfManifest(text: string, scripts: ReadonlySet<string>): string {
  return partOfJson(text, ([first, name]) => {
    if (first !== 'scripts') return false;
    return name === undefined ? undefined : scripts.has(name) || scripts.has(name.replace(/^(?:pre|post)/, ''));
  });
}

/** A Makefile with the recipes of these targets alone, and of all that they need. An empty name is the first target. */
export function partOfMakefile(text: string, targets: ReadonlySet<string>): string {
  let rule: { names: string[]; needs: string[] } | undefined;
  const lines = text.split('\n').map((line) => {
    const [, names, needs = ''] = /^([^\s#:=][^:=]{0,500})::?(?![:=])(.*)/.exec(line) ?? [];
    if (names) rule = { names: names.trim().split(/\s+/), needs: needs.trim().split(/\s+/) };
    return { line, rule: line.startsWith('\t') || names ? rule : undefined };
  });
  const rules = [...new Set(lines.flatMap((one) => one.rule ?? []))];
  const needs = new Map(rules.flatMap(({ names }) => names.map((name) => [name, [] as string[]])));
  for (const one of rules) for (const name of one.names) needs.get(name)?.push(...one.needs.filter(Boolean));
  const first = rules.find(({ names }) => !names[0]?.startsWith('.'))?.names ?? [];
  const wanted = new Set([...targets, ...(targets.has('') ? first : [])]);
  for (const name of wanted) for (const need of needs.get(name) ?? []) wanted.add(need);
  // A pattern or a variable may stand for any target.
  const isWanted = (name: string): boolean => wanted.has(name) || /[$%]/.test(name);
  return lines.map((one) => (one.rule && !one.rule.names.some(isWanted) ? '#' : one.line)).join('\n');
}
