import { readableText } from '../../text/encoded.ts';
import { checkCount } from './limits.ts';
import type { Holder } from './types.ts';

/** One string, number or key of a result. */
export interface Leaf {
  text: string;
  /** `bytes` is text that arrived as a buffer, which is never altered. */
  kind: 'value' | 'key' | 'bytes';
  field?: string | undefined;
  holder: object;
  /** The holder's place in the result. */
  within: Holder;
  /** Its place among the holder's entries. */
  index: number;
}

export interface Walk {
  leaves: Leaf[];
  /** A copy of the result with some leaves replaced. Whatever holds none of them is shared with the original. */
  rebuild: (changes: ReadonlyMap<Leaf, string>) => unknown;
}

type Entry = [key: unknown, value: unknown];

const BASE64 = /^(?:data:[\w/+.-]{1,80};base64,)?([\w+/-]{16})[\w+/\r\n-]*={0,2}\s?$/;
const MEDIA = /^(?:image|audio|video)/;

function entriesOf(holder: object): Entry[] {
  if (holder instanceof Map || holder instanceof Set) return [...holder.entries()];
  if (Array.isArray(holder)) checkCount(holder.length, 'values');
  const names = holder instanceof Error ? Object.getOwnPropertyNames(holder) : Object.keys(holder);
  return names.map((name) => [name, Reflect.get(holder, name)]);
}

/** An image, a sound or a file in base64, as MCP and the models' own formats carry them. */
function isBinary(text: string, holder: object): boolean {
  const head = BASE64.exec(text)?.[1];
  if (head === undefined) return false;
  if (['type', 'mimeType', 'mediaType', 'media_type'].some((key) => isMedia(Reflect.get(holder, key)))) return true;
  // Words that are joined by underscores or hyphens have the shape of URL-safe base64.
  return text.length > 10_000 && !/[_-]/.test(text) && readableText(Buffer.from(head, 'base64')) === undefined;
}

const isMedia = (type: unknown): boolean => typeof type === 'string' && MEDIA.test(type);

function bytesAsText(value: ArrayBufferView): string | undefined {
  const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  // eslint-disable-next-line no-control-regex -- control characters tell binary data from text
  return /[\0-\x08]/.test(bytes.toString('latin1', 0, 1024)) ? undefined : bytes.toString('utf8', 0, 2 ** 28);
}

function emptyLike(holder: object): object {
  if (Array.isArray(holder)) return new Array<unknown>(holder.length);
  if (holder instanceof Map) return new Map();
  return holder instanceof Set ? new Set() : (Object.create(Reflect.getPrototypeOf(holder)) as object);
}

function put(copy: object, [key, value]: Entry): void {
  if (copy instanceof Map) copy.set(key, value);
  else if (copy instanceof Set) copy.add(value);
  else Object.defineProperty(copy, String(key), { value, enumerable: true, writable: true, configurable: true });
}

/** Lists the text of any value, in order. It keeps its own stack, so neither depth nor a cycle can stop it. */
export function walk(result: unknown): Walk {
  const root = [result];
  const leaves: Leaf[] = [];
  const nodes = new Map<object, { entries: Entry[]; holders: object[] }>([
    [root, { entries: entriesOf(root), holders: [] }],
  ]);
  const stack: { holder: object; within: Holder; index: number }[] = [{ holder: root, within: {}, index: 0 }];
  let count = 0;
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { holder, within } = top;
    const index = top.index++;
    const entry = nodes.get(holder)?.entries[index];
    if (!entry) {
      stack.pop();
      continue;
    }
    checkCount(++count, 'values');
    const [key, value] = entry;
    const named = typeof key === 'string' && !Array.isArray(holder) && !(holder instanceof Set);
    const field = named ? key : within.field;
    if (named) leaves.push({ text: key, kind: 'key', holder, within, index });
    if (typeof value === 'string' || typeof value === 'number' || typeof value === 'bigint') {
      if (!isBinary(String(value), holder))
        leaves.push({ text: String(value), kind: 'value', field, holder, within, index });
    } else if (ArrayBuffer.isView(value)) {
      const text = bytesAsText(value);
      if (text) leaves.push({ text, kind: 'bytes', field, holder, within, index });
    } else if (typeof value === 'object' && value !== null) {
      const known = nodes.get(value);
      known?.holders.push(holder);
      if (known) continue;
      nodes.set(value, { entries: entriesOf(value), holders: [holder] });
      stack.push({ holder: value, within: { parent: within, field }, index: 0 });
    }
  }

  const rebuild = (changes: ReadonlyMap<Leaf, string>): unknown => {
    const copies = new Map<unknown, object>();
    const stale = new Set<object>();
    for (const [{ holder, index, kind }, text] of changes) {
      const entry = nodes.get(holder)?.entries[index];
      if (entry) entry[kind === 'key' ? 0 : 1] = text;
      stale.add(holder);
    }
    for (const holder of stale) {
      copies.set(holder, emptyLike(holder));
      for (const outer of nodes.get(holder)?.holders ?? []) stale.add(outer);
    }
    for (const holder of stale) {
      const copy = copies.get(holder) ?? {};
      for (const [key, value] of nodes.get(holder)?.entries ?? []) put(copy, [key, copies.get(value) ?? value]);
    }
    return ((copies.get(root) ?? root) as unknown[])[0];
  };
  return { leaves, rebuild };
}
