import { entriesOf } from '../load/json.ts';

/** One value in parsed settings, at any depth. Each item of a list is one too, under the list's key. */
export interface Node {
  /** The last keys that lead to it. */
  keys: readonly string[];
  /** The same, shortened and joined by dots. */
  path: string;
  key: string;
  value: unknown;
  /** The mapping or list that holds it. */
  parent?: Node;
  /** The outermost key above it under which an agent looks for commands. */
  section?: string;
}

const SECTION =
  /^(?:hooks?|mcp|mcp[-_]?servers|lsp|lspServers|servers|formatter|statusLine|subagentStatusLine|fileSuggestion|monitors|tasks)$/i;

/** These only shorten a path, so that depth costs no more than width. Every value is still visited. */
const KEYS_KEPT = 12;
const KEY_LENGTH = 80;

export function nodesIn(data: unknown): Node[] {
  const nodes: Node[] = [{ keys: [], path: '', key: '', value: data }];
  for (const parent of nodes) {
    if (Array.isArray(parent.value)) for (const value of parent.value) nodes.push({ ...parent, value, parent });
    for (const [key, value] of entriesOf(parent.value)) {
      const keys = [...parent.keys.slice(1 - KEYS_KEPT), key];
      const path = keys.map((one) => one.slice(0, KEY_LENGTH)).join('.');
      nodes.push({ keys, path, key, value, parent, section: parent.section ?? SECTION.exec(key)?.[0] });
    }
  }
  return nodes;
}
