import { parse } from 'yaml';
import { messageOf } from '../../system/errors.ts';
import { isRecord } from '../../system/schema.ts';
import { LIMITS } from '../limits.ts';
import type { Frontmatter } from '../skill.ts';

export const TOO_LARGE = `the frontmatter is larger than ${LIMITS.frontmatterBytes / 1024} kB`;

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;
const KEY = /^["']?(\w[\w.-]*)["']?[ \t]*:/gm;

/** Reads as much as an agent would: where the YAML is broken, each key is read alone, and then as plain text. */
export function readFrontmatter(file: string, text: string): Frontmatter {
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined) return { file, data: {}, keys: {}, end: 0, problem: 'there is no frontmatter' };
  const closing = CLOSING.exec(text.slice(start));
  if (!closing) return { file, data: {}, keys: {}, end: 0, problem: 'the frontmatter has no closing `---`' };
  const yaml = text.slice(start, start + closing.index);
  const end = start + closing.index + closing[0].length;
  if (yaml.length > LIMITS.frontmatterBytes) {
    return { file, data: {}, keys: {}, end, problem: TOO_LARGE };
  }

  const blocks = [...yaml.matchAll(KEY)].map((match, index, all) => ({
    key: match[1] ?? '',
    offset: match.index,
    text: yaml.slice(match.index, all[index + 1]?.index).trimEnd(),
  }));
  const keys = Object.fromEntries(
    blocks.map(({ key, offset, text }) => [key, { file, start: start + offset, end: start + offset + text.length }]),
  );
  const whole = parseMapping(yaml);
  if (typeof whole !== 'string') return { file, data: whole, keys, end };

  const readings = blocks.map((block) => ({ ...block, parsed: parseMapping(block.text) }));
  const data = Object.fromEntries(
    readings.map(({ key, text, parsed }) => [key, typeof parsed === 'string' ? plainValue(text) : parsed[key]]),
  );
  // An unquoted colon in a one-line value is how people write, and agents accept it.
  const isLoose =
    readings.length > 0 && readings.every(({ text, parsed }) => typeof parsed !== 'string' || !text.includes('\n'));
  return { file, data, keys, end, ...(isLoose ? {} : { problem: `the frontmatter is not valid YAML: ${whole}` }) };
}

function plainValue(block: string): string {
  return block
    .slice(block.indexOf(':') + 1)
    .replace(/\s+/g, ' ')
    .trim();
}

/** The mapping, or why there is none. */
function parseMapping(yaml: string): Record<string, unknown> | string {
  try {
    // The check for repeated keys is quadratic. The round trip refuses an anchor that holds itself.
    const data: unknown = JSON.parse(JSON.stringify(parse(yaml, { uniqueKeys: false, logLevel: 'error' }) ?? {}));
    return isRecord(data) ? data : 'it is not a mapping';
  } catch (error) {
    return messageOf(error).split('\n', 1)[0]?.replace(/:$/, '') ?? '';
  }
}
