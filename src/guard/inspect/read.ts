import { applyEdits } from './formats/slot.ts';
import { WITHHELD } from './markers.ts';
import { type Collect, type EditablePassage, readText } from './passages.ts';
import { type Leaf, walk } from './values.ts';

export interface Reading {
  passages: EditablePassage[];
  /** How many characters lay past the limit. */
  unread: number;
  /** Some of them are in a buffer, from which nothing is cut. */
  keepsUnread: boolean;
  /** The result with its passages' edits made, and without what went unread. */
  rewrite: () => unknown;
}

/** MCP and the models' own formats wrap a tool's whole text in a field with one of these names. */
const WRAPPERS = new Set([undefined, 'text', 'content', 'output', 'result', 'stdout']);

/** Takes any result apart into passages. */
export async function readResult(result: unknown, maxCharacters: number): Promise<Reading> {
  const { leaves, rebuild } = walk(result);
  const passages: EditablePassage[] = [];
  const parts: { leaf: Leaf; kept: number; collect: Collect }[] = [];
  let [room, unread] = [maxCharacters, 0];
  for (const leaf of leaves) {
    const { kind, field, within: holder } = leaf;
    // Short values are always read: they hold the shape of the result, such as a content part's type.
    const text = leaf.text.slice(0, Math.max(room, 64));
    room -= text.length;
    unread += leaf.text.length - text.length;
    const whole = WRAPPERS.has(field);
    const place = kind === 'key' ? 'key' : whole && (field !== undefined || leaves.length === 1) ? 'body' : 'field';
    const editable = kind === 'bytes' ? 'none' : 'freely';
    const read = readText(
      text,
      { place, field, holder, editable, depth: 0, ...(whole ? {} : { within: 'data' }) },
      passages,
    );
    parts.push({ leaf, kept: text.length, collect: read instanceof Promise ? await read : read });
  }
  const rewrite = (): unknown => {
    const changes = new Map<Leaf, string>();
    for (const { leaf, kept, collect } of parts) {
      const edits = collect();
      if (kept < leaf.text.length) edits.push({ start: kept, end: leaf.text.length, insert: WITHHELD });
      if (edits.length > 0 && leaf.kind !== 'bytes') changes.set(leaf, applyEdits(leaf.text, edits));
    }
    return rebuild(changes);
  };
  const keepsUnread = parts.some(({ leaf, kept }) => leaf.kind === 'bytes' && kept < leaf.text.length);
  return { passages, unread, keepsUnread, rewrite };
}
