import { findEncoded } from '../../text/encoded.ts';
import { findInvisible } from '../../text/invisible.ts';
import { readJson } from './formats/json.ts';
import { readMarkdown } from './formats/markdown.ts';
import { hasMarkup, readMarkup } from './formats/markup.ts';
import { type Edit, type Slot, textOf, toRaw, unescaped } from './formats/slot.ts';
import { findSpacedOut } from './formats/spaced.ts';
import { readYaml } from './formats/yaml.ts';
import { checkCount } from './limits.ts';
import { REMOVED } from './markers.ts';
import type { Passage, Place } from './types.ts';

export interface EditablePassage extends Passage {
  edits: Edit[];
  /** What can be done to it: `whole` for decoded text, which can only go altogether, and `none` for bytes. */
  editable: 'freely' | 'whole' | 'none';
}

/** Where a text stands, and what may still be looked for in it. */
export interface Setting extends Pick<EditablePassage, 'place' | 'field' | 'holder' | 'editable'> {
  depth: number;
  /** The format that it was taken from. */
  within?: 'data' | 'markup' | 'markdown';
}

/** Gives the edits that the passages of a text have received, as edits of that text. */
export type Collect = () => Edit[];

const DEEPEST = 6;
const SHORTEST_HIDDEN_TEXT = 12;
const UNSEEN: readonly Place[] = ['attribute', 'comment', 'script', 'hidden', 'encoded', 'invisible'];
/** A number, a date, a name or a mailbox: too little to give an order or to encode one. */
const BARE_VALUE =
  /^(?:[\w.@:/+-]{0,23}|[\d\s:.+TZ-]{0,40}|[\w.+-]{1,30}@[\w.-]{1,40}|[A-Z][a-z]{1,15} [A-Z][a-z]{1,15})$/;
const JOINED_WORDS = /\b[a-z]{1,20}(?:_[a-z]{1,20}){4,60}/gi;
/** Line breaks that were escaped by a format that we did not recognise. `C:\new` is not one. */
const ESCAPED_BREAK = /\\n(?![a-z])/g;

export const isBareValue = (text: string): boolean => BARE_VALUE.test(text);
export const isUnseen = (place: Place): boolean => UNSEEN.includes(place);

function addPassage(
  text: string,
  { place, field, holder, editable }: Setting,
  passages: EditablePassage[],
  bare: boolean,
): Edit[] {
  const spaced = bare || text.includes(' ') ? text : text.replace(JOINED_WORDS, (run) => run.replaceAll('_', ' '));
  const edits: Edit[] = [];
  checkCount(passages.length, 'values');
  passages.push({ text: spaced, place, field, holder, editable, edits });
  return edits;
}

async function readSlots(
  slots: Slot[],
  outer: Setting,
  within: Setting['within'],
  passages: EditablePassage[],
): Promise<Collect> {
  const parts: [Slot, Collect][] = [];
  for (const slot of slots) {
    const text = textOf(slot.pieces);
    if (text.trim() === '') continue;
    const place = slot.place === 'body' || isUnseen(outer.place) ? outer.place : slot.place;
    const field = slot.place === 'key' ? undefined : (slot.field ?? outer.field);
    const holder = slot.holder ?? outer.holder;
    const read = readText(
      text,
      { place, field, holder, editable: outer.editable, depth: outer.depth + 1, within },
      passages,
    );
    parts.push([slot, read instanceof Promise ? await read : read]);
  }
  return () =>
    parts.flatMap(([slot, collect]) => {
      const edits = collect();
      return edits.length > 0 ? toRaw(slot.pieces, edits) : edits;
    });
}

/** Reads prose, and then whatever it carries in an encoding or in invisible characters. */
function readProse(text: string, setting: Setting, passages: EditablePassage[]): Collect | Promise<Collect> {
  const edits = addPassage(text, setting, passages, false);
  const runs =
    setting.depth < 2 * DEEPEST ? [...findInvisible(text), ...findEncoded(text), ...findSpacedOut(text)] : [];
  const carriers = runs.filter((run) => (run.decoded?.length ?? 0) >= ('encoding' in run ? SHORTEST_HIDDEN_TEXT : 1));
  if (carriers.length === 0) return () => edits;
  return (async () => {
    const inner: [Edit, Collect][] = [];
    for (const run of carriers) {
      // Escapes in a link are no attempt to hide, so its text counts as an attribute's does.
      const inLink =
        /^\W{0,4}(?:https?|mailto|data):/.test(run.decoded ?? '') &&
        text.slice(run.start, run.start + 12).includes(':');
      const place = 'encoding' in run ? (inLink ? 'attribute' : 'encoded') : 'invisible';
      const editable = setting.editable === 'none' ? 'none' : 'whole';
      const collect = await readText(
        run.decoded ?? '',
        { place, field: setting.field, holder: setting.holder, editable, depth: setting.depth + 2 },
        passages,
      );
      inner.push([{ start: run.start, end: run.end, insert: REMOVED }, collect]);
    }
    return () => [...edits, ...inner.filter(([, collect]) => collect().length > 0).map(([removal]) => removal)];
  })();
}

/**
 * Adds the passages of a text to `passages`, opening each format that is nested in it. It answers at once where it
 * can, because a result may hold a million values.
 */
export function readText(text: string, setting: Setting, passages: EditablePassage[]): Collect | Promise<Collect> {
  if (isBareValue(text)) {
    const edits = addPassage(text, setting, passages, true);
    return () => edits;
  }
  const { depth, within, place, field } = setting;
  const holder = { parent: setting.holder, field, isString: true };
  if (depth >= DEEPEST || within === 'markdown') return readProse(text, setting, passages);

  // Prose inside a field is not read as YAML: its writer could otherwise pass an address off as a record.
  const data =
    (place === 'stray' ? undefined : readJson(text, holder)) ?? (within ? undefined : readYaml(text, holder));
  if (data) return readSlots(data, setting, 'data', passages);
  if ((within !== 'markup' || place === 'field') && hasMarkup(text)) {
    return readMarkup(text).then((slots) => readSlots(slots, setting, 'markup', passages));
  }
  const markdown = readMarkdown(text);
  if (markdown) return readSlots(markdown, setting, 'markdown', passages);
  if (text.search(ESCAPED_BREAK) < 0) return readProse(text, setting, passages);
  const pieces = unescaped(text, { start: 0, end: text.length }, ESCAPED_BREAK, () => '\n');
  return readSlots([{ pieces, place: 'body' }], setting, 'markdown', passages);
}
