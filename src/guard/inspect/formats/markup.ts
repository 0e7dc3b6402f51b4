import { findHiddenHtml } from '../../../text/html.ts';
import type { Range } from '../../../text/spans.ts';
import { oneOf } from '../../../text/word-list.ts';
import { BACKSLASH, fromBackslash } from './quoted.ts';
import { type Piece, type Slot, unescaped, verbatim } from './slot.ts';
import { scanTags, type Tag } from './tags.ts';

const isInline = oneOf(
  'a abbr b bdi bdo big cite code del em font i img ins kbd mark q s samp small span strong sub sup tt u var wbr',
);
const isBlock =
  oneOf(`address article aside blockquote body br button caption center dd details dialog div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe input label legend li link main meta nav noscript
  ol option p path picture pre script section select source style summary svg table tbody td template textarea tfoot th thead title tr ul`);

const HAS_MARKUP = /<(?:!--|\/[a-z][\w:-]{0,60}>|[a-z][\w:-]{0,60}\s[^<>]{0,200}?(?:=\s?["']|hidden))/i;
const XML = /^\s*(?:<\?xml|<([a-z][\w:-]*)(?:\s[^<>]*)?>\s*<[a-z])/i;
const ENTITY = /&(?:#\d{1,7};?|#x[\da-f]{1,6};?|[a-z][a-z\d]{1,31};)/gi;
const PROSE = /(?:^|\s)[a-z']{1,20},? [a-z']{1,20},? [a-z']{1,20}[,.]? [a-z]|[\u4e00-\u9fff]{4}/i;
const PRESENTATION = /^(?:class|style|d|points|srcset|sizes|viewbox|transform|integrity|xmlns)/;
const SCRIPT_TEXT =
  /\/\*([\s\S]*?)(?:\*\/|$)|\/\/(.*)|"((?:[^"\\\n]|\\.){0,9999})"?|'((?:[^'\\\n]|\\.){0,9999})'?|`([^`]*)`?|((?<![a-z])(?:[a-z]{1,20},? ){5}.*)/gi;
/** The HTML parser compares each attribute of a tag with all the others. */
const MOST_ATTRIBUTES = 300;

export const hasMarkup = (raw: string): boolean => raw.includes('<') && HAS_MARKUP.test(raw);

/** The comments, strings and loose lines of a script or style sheet that read as prose. */
function* scriptSlots(raw: string, { start, end }: Range): Generator<Slot> {
  for (const match of raw.slice(start, end).matchAll(SCRIPT_TEXT)) {
    const text = match.slice(1).find(Boolean) ?? '';
    if (!PROSE.test(text)) continue;
    const from = start + match.index + (match[0] === text ? 0 : match[0].startsWith('/') ? 2 : 1);
    yield {
      pieces: unescaped(raw, { start: from, end: from + text.length }, BACKSLASH, fromBackslash),
      place: 'script',
    };
  }
}

function isData(raw: string, script: Tag | undefined): boolean {
  const type = script?.attributes.find(({ name }) => name === 'type');
  return type !== undefined && !/script|module|css/i.test(raw.slice(type.start, type.end));
}

/**
 * Reads HTML, XML, and prose with tags in it. A page's visible text is one slot, so that tags cannot split an order;
 * each element of XML is a field. Tags that HTML does not know stay in the text, since they may imitate a chat's markers.
 */
export async function readMarkup(raw: string): Promise<Slot[]> {
  const tokens = scanTags(raw);
  const root = XML.exec(raw);
  const isKnown = (name: string): boolean => isInline(name) || isBlock(name);
  const xml = root !== null && !isKnown(root[1]?.toLowerCase() ?? '') && !/<html/i.test(raw);
  const unparsable = tokens.some(
    (token) => 'name' in token && token.attributes.length + token.bareWords > MOST_ATTRIBUTES,
  );
  const hidden = unparsable ? [{ start: 0, end: raw.length }] : await findHiddenHtml(raw);
  const decode = raw.includes('&') ? (await import('entities/decode')).decodeHTML : String;

  let visible: Slot = { pieces: [], place: xml ? 'field' : 'body' };
  const slots = [visible];
  let [nextHidden, at] = [0, 0];
  let concealed: { slot: Slot; range: Range } | undefined;
  let lastTag: Tag | undefined;

  const slotAt = (position: number): Slot => {
    while ((hidden[nextHidden]?.end ?? Infinity) <= position) nextHidden++;
    const range = hidden[nextHidden];
    if (!range || position < range.start) return visible;
    if (concealed?.range !== range) {
      concealed = { slot: { pieces: [], place: 'hidden' }, range };
      slots.push(concealed.slot);
    }
    return concealed.slot;
  };
  const add = (position: number, pieces: Piece[]): void => {
    const slot = slotAt(position);
    for (const piece of pieces) slot.pieces.push(piece);
  };
  const gap = (position: number, text: string): Piece => ({ start: position, end: position, text });
  const addText = (end: number): void => {
    if (end > at) add(at, unescaped(raw, { start: at, end }, ENTITY, decode));
  };
  const addTag = (tag: Tag): void => {
    if (xml && !isInline(tag.name)) {
      visible = { pieces: [], place: 'field', field: tag.kind === 'open' ? tag.name : undefined };
      slots.push(visible);
    } else if (!isInline(tag.name))
      add(tag.start, [gap(tag.start, /^(?:br|li|td|tr)$/.test(tag.name) ? '\n' : '\n\n')]);
    for (const attribute of tag.attributes) {
      const value = raw.slice(attribute.start, attribute.end);
      if (!xml && !PROSE.test(value) && (PRESENTATION.test(attribute.name) || !/[@./]|.{16}/.test(value))) continue;
      const pieces = unescaped(raw, attribute, ENTITY, decode);
      if (attribute.name === 'href' && tag.name === 'a' && value.includes('//') && !value.includes(' ')) {
        // A link's target belongs to the sentence that it stands in, and goes with it.
        add(tag.start, [
          gap(tag.start, ' '),
          ...pieces.map((piece) => ({ ...piece, inTag: true })),
          gap(attribute.end, ' '),
        ]);
      } else slots.push({ pieces, place: xml ? 'field' : 'attribute', field: attribute.name });
    }
  };

  for (const token of tokens) {
    if ('name' in token && (token.bareWords > 3 || (!xml && !isKnown(token.name) && token.attributes.length === 0)))
      continue;
    addText(token.start);
    at = token.end;
    if ('name' in token) addTag((lastTag = token));
    else if (token.kind === 'cdata') add(token.start, [verbatim(raw, token.inner.start, token.inner.end)]);
    else if (token.kind === 'comment' || isData(raw, lastTag)) {
      slots.push({
        pieces: [verbatim(raw, token.inner.start, token.inner.end)],
        place: token.kind === 'comment' ? 'comment' : 'script',
      });
    } else for (const slot of scriptSlots(raw, token.inner)) slots.push(slot);
  }
  addText(raw.length);
  return slots;
}
