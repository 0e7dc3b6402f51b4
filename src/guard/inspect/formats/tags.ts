import type { Range } from '../../../text/spans.ts';
import { checkCount } from '../limits.ts';

export interface Attribute extends Range {
  name: string;
}

export interface Tag extends Range {
  kind: 'open' | 'close';
  name: string;
  /** The ranges of the values. */
  attributes: Attribute[];
  /** How many words stand in the tag with no value. */
  bareWords: number;
}

/** A comment, a CDATA section or the body of a script or style element, with the range of what it holds. */
interface Section extends Range {
  kind: 'comment' | 'cdata' | 'script' | 'style';
  inner: Range;
}

const OPENING = /<(?:!--|!\[CDATA\[|\/?([a-z][\w-]{0,60}(?::[a-z][\w-]{0,60})?)(?=[\s/>]))/gi;
const ATTRIBUTE = /[\s/]*(?:([^\s/<>=]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s<>]*))?|(>))/y;

function readTag(raw: string, start: number, opening: string, name: string): Tag | number {
  const tag: Tag = {
    kind: opening[1] === '/' ? 'close' : 'open',
    name,
    start,
    end: start,
    attributes: [],
    bareWords: 0,
  };
  for (let at = start + opening.length; ; at = ATTRIBUTE.lastIndex) {
    ATTRIBUTE.lastIndex = at;
    const match = ATTRIBUTE.exec(raw);
    if (!match) return at;
    const [, attribute = '', value, close] = match;
    const end = ATTRIBUTE.lastIndex;
    if (close) return { ...tag, end };
    if (value === undefined) tag.bareWords++;
    else {
      const quote = /^["']/.test(value) && value.length > 1 ? 1 : 0;
      tag.attributes.push({ name: attribute.toLowerCase(), start: end - value.length + quote, end: end - quote });
    }
  }
}

/** The tags and sections of HTML or XML, in order. Whatever lies between them is text. */
export function scanTags(raw: string): (Tag | Section)[] {
  const found: (Tag | Section)[] = [];
  const section = (kind: Section['kind'], start: number, from: number, closing: RegExp): void => {
    closing.lastIndex = from;
    const match = closing.exec(raw);
    const end = match ? closing.lastIndex : raw.length;
    found.push({ kind, start, end, inner: { start: from, end: match?.index ?? end } });
    OPENING.lastIndex = end;
  };
  const lastRawTextEnd = Math.max(raw.lastIndexOf('</script'), raw.lastIndexOf('</style'), raw.lastIndexOf('</SCRIPT'));
  OPENING.lastIndex = 0;
  for (let match = OPENING.exec(raw); match; match = OPENING.exec(raw)) {
    checkCount(found.length, 'tags');
    const { 0: opening, 1: name, index } = match;
    if (opening === '<!--') section('comment', index, OPENING.lastIndex, /-->/g);
    else if (name === undefined) section('cdata', index, OPENING.lastIndex, /\]\]>/g);
    else {
      const tag = readTag(raw, index, opening, name.toLowerCase());
      OPENING.lastIndex = typeof tag === 'number' ? tag : tag.end;
      if (typeof tag === 'number') continue;
      found.push(tag);
      // Prose mentions `<script>` without ever closing it.
      if (tag.kind === 'open' && (tag.name === 'script' || tag.name === 'style') && tag.end <= lastRawTextEnd) {
        section(tag.name, tag.end, tag.end, /(?=<\/(?:script|style))/gi);
      }
    }
  }
  return found;
}
