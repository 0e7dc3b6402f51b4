import type { ToolCall } from '../../guard/types.ts';

/** What a host sent, in the same terms for all of them. */
export type HookEvent = { session: string; cwd: string } & (
  | { type: 'start' }
  /** `text` is what was typed. `attached` is what the host added to it, such as files and sub-agents' reports. */
  | { type: 'prompt'; text: string; attached?: string }
  | ({ type: 'call' } & HostCall)
  /** `failed`: the host reports it as an error. `answers`: it is what the user answered to the agent's question. */
  | ({ type: 'result'; result: unknown; failed?: boolean; answers?: string } & HostCall)
);

export interface HostCall {
  call: ToolCall & { args: Record<string, unknown> };
  /** The host's id for the call, where it asks the user about calls for us. */
  askId?: string;
  /** The name of the skill that this call loads. */
  skill?: string;
}

/** What Taintline has to say to an event. With no objection it says nothing, which approves nothing. */
export type Outcome =
  | { type: 'silent' }
  | { type: 'stop'; forUser: string; forModel: string }
  | { type: 'ask'; forUser: string; args?: Record<string, unknown> }
  /** Run the call with these arguments, under the host's own permission rules. */
  | { type: 'rewrite'; args: Record<string, unknown> }
  | { type: 'warn'; forUser?: string; forModel?: string }
  /** Show the model `content`, or `forModel` beside the result where the host cannot replace it. */
  | { type: 'replace'; content: unknown; forModel: string };

export const SILENT: Outcome = { type: 'silent' };

/** The seconds that a host is told to wait for the hook. */
export const HOST_TIMEOUT = 60;

export interface Host {
  title: string;
  /** The folder of its settings, in a project or the home folder, and the variable that moves the user's. */
  folder: string;
  userFolder?: () => string | undefined;
  settingsFile: string;
  /** Other keys that its settings file must have. */
  requiredSettings?: Record<string, unknown>;
  events: readonly string[];
  /** The item that goes in each event's list of hooks. */
  entry: (command: string) => Record<string, unknown>;
  /** An event that asks about a shell command, with which `doctor` tries the hook. */
  probe: (command: string, session: string, cwd: string) => Record<string, unknown>;
  /** Returns nothing for an event that is not ours to judge. */
  parse: (input: string) => HookEvent | undefined;
  /** The JSON to print, if any. */
  answer: (outcome: Outcome, event: HookEvent) => object | undefined;
  /** What its hooks do not see or cannot do. */
  unguarded: readonly string[];
}
