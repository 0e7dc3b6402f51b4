/** What an agent loads. Each one gets a verdict of its own. */
export const KINDS = [
  'skill',
  'plugin',
  'command',
  'agent',
  /** `CLAUDE.md`, `AGENTS.md`, rule files and the like. */
  'instructions',
  /** Settings, hooks and MCP servers. */
  'settings',
  /** A list of plugins. */
  'marketplace',
  /** A script that the agent imports as it starts. */
  'extension',
] as const;
export type Kind = (typeof KINDS)[number];

/** Whether it is all that lies in a folder. Any other is one file, with the scripts that it starts. */
export function isFolderKind(kind: string | undefined): kind is 'skill' | 'plugin' {
  return kind === 'skill' || kind === 'plugin';
}

/** Whether the user or the model calls it by name. A report gives such a file's own path, and any other's project. */
export function isCallable(kind: string | undefined): boolean {
  return kind === 'command' || kind === 'agent';
}
