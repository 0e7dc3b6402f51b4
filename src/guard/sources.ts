/** Where a result came from. `user` is a person whom the application has declared a stranger. */
export const SOURCE_KINDS = ['web', 'api', 'upload', 'database', 'workspace', 'skill', 'user', 'unknown'] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

/** The label of one tool result. */
export interface ResultSource {
  kind: SourceKind;
  tool: string;
  /** The URL or path that was read, where the call named one. */
  address?: string;
  /** When it arrived, in ISO 8601. */
  time: string;
  /** An approved skill, or a file or page that the user told the agent to follow: plain instructions are expected. */
  mayInstruct: boolean;
}
