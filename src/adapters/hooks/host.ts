import type { CompletedCall } from '../../guard/types.ts';
import type { Decision } from '../../policy/decision.ts';
import type { Transcripts } from '../transcripts/steps.ts';

/** What a host sent, in the same terms for all of them. */
export type HookEvent = EventBase & EventBody;

export type EventBody =
  | ({ type: 'start' } & Start)
  | ({ type: 'prompt' } & Prompt)
  | ({ type: 'call' } & HostCall & Call)
  | ({ type: 'result' } & HostCall & Result)
  /** A skill or plugin is about to be installed from `path`. */
  | { type: 'install'; path: string };

export interface EventBase {
  session: string;
  /** The session that started this one, where a sub-agent has its own. */
  parent?: string;
  cwd: string;
  /** The host's own record of the conversation. `null` says that it keeps none this time. */
  transcript?: string | null;
}

interface Start {
  /** The model has a history already, as after a resume or a fork. */
  continues: boolean;
  /** That history, as the host's events, where there is no transcript to read it from. */
  history?: Record<string, unknown>[];
}

export interface Prompt {
  /** What was typed. */
  text: string;
  /** What the host added to it, such as files and sub-agents' reports. */
  attached?: string;
  /** What was added is not from the workspace: it was piped in, or a stranger wrote it. */
  isForeign?: boolean;
  /** Files that the host adds without showing them to the hook. */
  files?: string[];
  /** The skill or command that it invokes. One that was only `guessed` is checked, and not trusted. */
  skill?: string;
  guessed?: boolean;
  /** The host goes on whatever the hook answers. */
  unstoppable?: boolean;
}

interface Call {
  /** It is a command in the text of `skill`. The host can only run it or leave it out. */
  inline?: boolean;
  /** Its result, where the host gives that beforehand. */
  content?: string;
}

interface Result {
  /** Undefined if the host left it out. */
  result: unknown;
  /** The host reports it as an error. */
  failed?: boolean;
  /** The model has seen it, or will, whatever the hook answers. */
  irreplaceable?: boolean;
  /** It is what the user answered to the agent's question. */
  answers?: string;
}

export interface HostCall {
  call: Omit<CompletedCall, 'result'> & { args: Record<string, unknown> };
  /** The host's id for the call, where it asks the user about calls for us. */
  askId?: string;
  /** The host's id for a call whose result may reach only the transcript. */
  awaitId?: string;
  /** The name of the skill that this call loads. */
  skill?: string;
}

/** What Taintline has to say to an event. With no objection it says nothing, which approves nothing. */
export type Outcome =
  | { type: 'silent' }
  | { type: 'stop'; forUser: string; forModel: string; decision: Decision }
  | { type: 'ask'; forUser: string; decision: Decision; args?: Record<string, unknown> }
  /** Run the call with these arguments, under the host's own permission rules. */
  | { type: 'rewrite'; args: Record<string, unknown> }
  | { type: 'warn'; forUser?: string; forModel?: string }
  /** Show the model `content`, or `forModel` beside the result where the host cannot replace it. */
  | { type: 'replace'; content: unknown; forModel: string };

export const SILENT: Outcome = { type: 'silent' };

/** The `awaitId` of every inline command, since their output comes as one text. */
export const INLINE = 'inline';

/** The seconds that a host is told to wait for the hook. */
export const HOST_TIMEOUT = 60;

export interface Host {
  title: string;
  /** The folder of its settings in the home folder, and the variable that moves it. */
  folder: string;
  userFolder?: () => string | undefined;
  /** The same in a project, if it has one. */
  projectFolder?: string;
  /** An event that asks about a shell command, with which `doctor` tries the hook. */
  probe: (command: string, session: string, cwd: string) => Record<string, unknown>;
  /** Returns nothing for an event that is not ours to judge. */
  parse: (event: unknown) => HookEvent | undefined;
  /** Finds what was not typed, where that takes more than the event. */
  splitTyped?: (text: string, cwd: string) => Promise<Prompt | undefined>;
  /** Whether someone is there to answer, where the host would otherwise wait for ever. */
  canAsk?: () => Promise<boolean>;
  transcripts?: () => Promise<Transcripts>;
  /** The JSON to print, if any. */
  answer: (outcome: Outcome, event: HookEvent) => object | undefined;
  /** What its hooks do not see or cannot do. */
  unguarded: readonly string[];
}

export interface HostWithHooks extends Host {
  settingsFile: string;
  /** What it can read there, where that is known. It loads no hook from a file with more, such as a trailing comma. */
  settingsSyntax?: 'JSON' | 'JSON with comments';
  /** Other keys that its settings file must have. */
  requiredSettings?: Record<string, unknown>;
  events: readonly string[];
  /** The item that goes in each event's list of hooks. */
  entry: (command: string) => Record<string, unknown>;
}

export interface HostWithPlugin extends Host {
  /** Where it loads the plugin from, in the folder of its settings. */
  pluginFile: string;
}
