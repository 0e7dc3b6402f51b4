import type { SourceKind } from './inspect/types.ts';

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
