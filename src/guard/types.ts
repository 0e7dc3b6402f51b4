import type { Decision } from '../policy/decision.ts';
import type { PolicyInput } from '../policy/schema.ts';
import type { ToolKind, ToolTraits } from '../policy/sections/guard.ts';
import type { SourceKind } from './sources.ts';

export interface ToolDefinition extends ToolTraits {
  name: string;
  description?: string;
  /** A JSON Schema of the arguments. */
  parameters?: unknown;
  /** MCP's annotations. They come from the server, so they cannot make a tool that acts count as one that reads. */
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean; openWorldHint?: boolean };
}

export interface ToolCall {
  tool: string;
  args?: unknown;
  /** What this call does, where the application knows. Policy overrides it. */
  kind?: ToolKind;
  /** The folder that this call runs in, if it is not the session's. */
  cwd?: string;
}

export interface CompletedCall extends ToolCall {
  result: unknown;
  /** Where the result came from, where the application knows. Policy overrides it. */
  source?: SourceKind;
  /** The result is a skill that the user approved or that was scanned clean, so it may instruct. */
  approvedSkill?: boolean;
}

export interface CallDecision extends Decision {
  /** What to give the model in place of a result, unless the call is allowed. It repeats nothing of the injection. */
  refusal?: string;
  /** In report-only mode, what the action would have been. */
  withheld?: 'ask' | 'deny';
}

export interface SessionOptions {
  /** The user's request. Without one, the guard does not judge what was asked for until a message arrives. */
  task?: string;
  /** The system prompt. Addresses in it are trusted. */
  system?: string;
  tools?: readonly ToolDefinition[];
  /** The workspace. Editing files and running programs in it is ordinary work. */
  cwd?: string;
  /** Names the session in the audit log. Random by default. */
  id?: string;
  /** The person chatting is a stranger: their messages are inspected and grant nothing. */
  untrustedUser?: boolean;
  /** Values that the application vouches for, by name. Policy can bind an argument to one. */
  trusted?: Readonly<Record<string, string | readonly string[]>>;
}
