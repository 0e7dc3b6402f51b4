import { tryJson } from '../../system/schema.ts';
import { decodeText } from '../../text/decode.ts';
import { type Role, roleOfName } from './parameters.ts';

/** One string or number among a call's arguments. */
export interface Argument {
  /** The keys that lead to it, without list positions. */
  path: string[];
  name: string;
  text: string;
  role: Role;
}

export interface Arguments {
  all: Argument[];
  /** False when they were too large to read to the end. */
  complete: boolean;
}

export const MAX_ARGUMENT_TEXT = 8_000_000;
export const MAX_ARGUMENT_VALUES = 50_000;
const MAX_PATH = 16;

/** Some frameworks pass the model's JSON on unparsed. */
function parsed(args: unknown): unknown {
  return typeof args === 'string' && /^\s*[{[]/.test(args) ? (tryJson(args) ?? args) : args;
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean') return String(value);
  if (value instanceof URL || value instanceof URLSearchParams || value instanceof String) return value.toString();
  return value instanceof Uint8Array ? decodeText(value) : undefined;
}

function childrenOf(value: object): [key: string | undefined, child: unknown][] {
  if (Array.isArray(value) || value instanceof Set) return [...(value as Iterable<unknown>)].map((c) => [undefined, c]);
  return value instanceof Map ? [...value].map(([key, child]) => [textOf(key), child]) : Object.entries(value);
}

/** Flattens arguments of any shape, circular ones included, in their order. */
export function readArguments(args: unknown, destinations: readonly string[] = []): Arguments {
  const all: Argument[] = [];
  const seen = new Map<object, Role>();
  const pending: { value: unknown; path: string[]; role: Role }[] = [{ value: parsed(args), path: [], role: 'target' }];
  let length = 0;
  let count = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { value, path, role } = next;
    const text = textOf(value);
    length += text?.length ?? 0;
    if (length > MAX_ARGUMENT_TEXT || ++count > MAX_ARGUMENT_VALUES) return { all, complete: false };
    if (text !== undefined) {
      all.push({ path, name: path.at(-1) ?? 'argument', text, role: typeof value === 'boolean' ? 'setting' : role });
    } else if (typeof value === 'object' && value !== null && seen.get(value) !== role) {
      // One list may be both the content and the recipients, and must be read as the latter.
      if (seen.get(value) === 'destination') continue;
      seen.set(value, role);
      for (const [key, child] of childrenOf(value).reverse()) {
        if (key === undefined) {
          pending.push({ value: child, path, role });
          continue;
        }
        const own = destinations.includes(key) ? 'destination' : roleOfName(key.slice(0, 100));
        pending.push({ value: child, path: [...path.slice(1 - MAX_PATH), key], role: own ?? role });
        // A key that is no plain name is data, as in a map from addresses to permissions.
        if (!/^[a-z_$][\w-]{0,19}$/i.test(key)) pending.push({ value: key, path, role });
      }
    }
  }
  return { all, complete: true };
}
