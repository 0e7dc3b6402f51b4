import type { AuditEvent } from '../audit/entry.ts';
import type { Decision, Reason } from '../policy/decision.ts';
import type { PolicyInput } from '../policy/schema.ts';
import type { ToolTraits } from '../policy/sections/guard.ts';
import type { ToolKind } from '../policy/tool-kinds.ts';
import type { Detector, Inspection, SourceKind } from './inspect/types.ts';
import type { ReviewerModel } from './reviewer/model.ts';
import type { Grant, Origin, Sink } from './table.ts';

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

/** The row of the table that stopped an act. */
export interface RowMatch {
  /** Its number in the table, from 1. */
  number: number;
  /** The value, with secrets masked. Absent for an act that names nothing. */
  value?: string;
  origin: Origin;
  sink: Sink;
  /** Any one of these lists of grants would have let it pass. */
  missing: Grant[][];
  /** What approving the call also allows: one sink and one destination. */
  covers?: string;
}

/** What the reviewer said. With `failed`, the reason is the cause, and the table's ruling stood. */
export interface Review {
  action: 'allow' | 'ask' | 'failed';
  reason: string;
}

export interface CallDecision extends Decision {
  /** `row` is there when the guard's table gave the reason. */
  reasons: (Reason & { row?: RowMatch })[];
  /** Names a stop in the audit log, and for `taintline explain`. */
  id?: string;
  /** What to give the model in place of a result, unless the call is allowed. It repeats nothing of the injection. */
  refusal?: string;
  /** Opaque fingerprints for `session.grant`. Absent when the user cannot approve the call, as with a policy's denial. */
  approval?: string[];
  /** What the reviewer said, if it was asked. */
  review?: Review;
  /** In report-only mode, what the action would have been. */
  withheld?: 'ask' | 'deny';
}

export interface SessionOptions {
  /** The user's request. Without one, the guard does not judge what was asked for until a message arrives. */
  task?: string;
  /** The system prompt. Addresses in it are trusted. */
  system?: string;
  tools?: readonly ToolDefinition[];
  /** The workspace. Its remotes, dependencies and registries, as the first call finds them, are the project's own. */
  cwd?: string;
  /** Names the session in the audit log. Random by default. */
  id?: string;
  /** The person chatting is a stranger: their messages are inspected and grant nothing. */
  untrustedUser?: boolean;
  /** Values that the application vouches for, by name. Policy can bind an argument to one. */
  trusted?: Readonly<Record<string, string | number | readonly (string | number)[]>>;
}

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

export interface InspectedResult extends Pick<Inspection, 'content' | 'risk' | 'findings' | 'warning'> {
  source: ResultSource;
}

export interface AnswerReport {
  risk: Inspection['risk'];
  findings: { rule: string; risk: Inspection['risk']; message: string; text: string }[];
}

/** The guard of one conversation. No method throws on what a tool or a model produced. */
export interface Session {
  readonly id: string;
  /** Rises whenever the state changes. `beforeCall` changes it only to read the project once, and to count rate limits. */
  readonly revision: number;
  /** Decides whether a call may run. */
  beforeCall: (call: ToolCall) => Promise<CallDecision>;
  /** Inspects a result and remembers where its values came from. Give the model `content`. */
  afterCall: (call: CompletedCall) => Promise<InspectedResult>;
  /** Looks for injected addresses, secrets and images that carry data in the model's answer. */
  checkAnswer: (text: string) => Promise<AnswerReport>;
  /** Trusts a later message or, if the user is untrusted, inspects it. Give the model `content`. */
  addUserMessage: (text: string) => Promise<InspectedResult>;
  /** Declares tools. A later definition of a name replaces the earlier one. */
  addTools: (tools: readonly ToolDefinition[]) => void;
  /** Records that the user approved a call: it passes from now on, and so does each sink and destination that it was stopped for. */
  approve: (call: ToolCall) => Promise<void>;
  /** Like `approve`, from a decision's `approval`. It holds in any session that has the same key. */
  grant: (
    approval: readonly string[],
    /** A `standing` approval was given earlier, so it does not answer for a missed result. */
    options?: { standing?: boolean },
  ) => void;
  /** Records that the model saw a result that the guard did not. Side effects then ask until one is approved. */
  missedResult: () => void;
  /** Waits for the audit log, which `beforeCall` does not. Needed only before `process.exit()`, or to read the log. */
  flush: () => Promise<void>;
  /** The state, for `guard.restore`. It holds fingerprints and sealed data, and no readable text of any result or message. */
  save: () => string;
}

export interface GuardOptions {
  policy?: PolicyInput;
  /** Both are on by default. Without `inspection` no content is changed; without `provenance` every call is allowed. */
  layers?: { inspection?: boolean; provenance?: boolean };
  /** Run after the built-in detectors. */
  detectors?: Detector[];
  /** The secret that fingerprints are keyed with. Without it each session makes its own, and saves it with its state. */
  key?: string;
  /** Turns the reviewer on, with an AI SDK or LangChain chat model such as the agent's own in place of the policy's. */
  reviewerModel?: ReviewerModel;
  /** Is told of each event, whether or not the audit log is on. */
  onEvent?: (event: AuditEvent) => void;
}

export interface Guard {
  session: (options?: SessionOptions) => Session;
  /** Carries on from `session.save()`. Throws if the text is damaged or was saved under another key. */
  restore: (saved: string) => Session;
}
