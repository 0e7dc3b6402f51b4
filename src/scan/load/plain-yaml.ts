// Most frontmatter is a few one-line values, which the full parser takes ten times as long to read.

type Mapping = Record<string, unknown>;

interface Line {
  indent: number;
  /** An item of a list has none. */
  key: string | undefined;
  value: string;
}

const LINE = /^( *)(?:-|([A-Z][\w-]{0,99}):)(?: +(\S.*))?$/i;
/** Anything but a space, a line feed and what is printable. YAML has rules of its own for some of those. */
const ODD_CHARACTER = /[^\n\x20-\x7e\u00a1-\u167f\u2010-\u2027\u2030-\u205e\u2070-\u2fff\u3001-\ufefe\uff00-\ufffd]/;
const RESERVED = /^(?:true|false|null)$/i;
const QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;
const UNQUOTED = /^(?:[A-Z\u4e00-\u9fff]|\d+\.\d+\.\d+$)/i;
const ENDS_UNQUOTED = /: | #|:$/;
const ITEM_IN_BRACKETS = /^(?:[A-Z][\w ./-]*|"[^"\\]*")$/i;
const MAX_DEPTH = 8;

/**
 * Reads YAML that has only mappings, lists and one-line texts, exactly as the full parser does. For anything else,
 * such as a number, a comment, an anchor or a mistake, it gives nothing.
 */
export function readPlainYaml(yaml: string): Mapping | undefined {
  if (ODD_CHARACTER.test(yaml)) return undefined;
  const lines: Line[] = [];
  for (const text of yaml.split('\n').map((line) => line.trimEnd())) {
    if (text === '') continue;
    const [, spaces, key, value = ''] = LINE.exec(text) ?? [];
    if (spaces === undefined || RESERVED.test(key ?? '')) return undefined;
    lines.push({ indent: spaces.length, key, value });
  }
  const mapping = takeMapping(lines.reverse(), 0, 0);
  return lines.length === 0 ? mapping : undefined;
}

/** The next line is the last of `lines`. */
function takeMapping(lines: Line[], indent: number, depth: number): Mapping | undefined {
  const mapping: Mapping = {};
  for (let line = lines.at(-1); line?.key !== undefined && line.indent === indent; line = lines.at(-1)) {
    lines.pop();
    const value = line.value === '' ? takeBelow(lines, indent, depth + 1) : valueOf(line.value);
    if (value === undefined) return undefined;
    mapping[line.key] = value;
  }
  return mapping;
}

function takeBelow(lines: Line[], outer: number, depth: number): unknown {
  const first = lines.at(-1);
  if (!first || first.indent < outer || depth > MAX_DEPTH) return undefined;
  if (first.key !== undefined) return first.indent > outer ? takeMapping(lines, first.indent, depth) : undefined;
  const items: unknown[] = [];
  while (lines.at(-1)?.indent === first.indent && lines.at(-1)?.key === undefined)
    items.push(valueOf(lines.pop()?.value ?? ''));
  return items.includes(undefined) ? undefined : items;
}

function valueOf(text: string): unknown {
  if (text === 'true' || text === 'false') return text === 'true';
  if (QUOTED.test(text)) return text.slice(1, -1);
  if (!text.startsWith('[') || !text.endsWith(']'))
    return UNQUOTED.test(text) && !RESERVED.test(text) && !ENDS_UNQUOTED.test(text) ? text : undefined;
  const items = text
    .slice(1, -1)
    .split(',')
    .map((item) => (ITEM_IN_BRACKETS.test(item.trim()) ? valueOf(item.trim()) : undefined));
  return items.includes(undefined) ? undefined : items;
}
