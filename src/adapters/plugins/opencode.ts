import { askHook, type Block, cleanBlocks, cleanTexts, type PluginEvent } from './hook.ts';

type Args = Record<string, unknown>;

interface Part {
  type: string;
  text?: string;
  /** OpenCode added it, as it does the content of an attached file. */
  synthetic?: boolean;
  tool?: string;
  callID?: string;
  state?: { input?: Args; output?: string; error?: string };
}

interface Message {
  info: { role: string; sessionID: string };
  parts: Part[];
}

interface ToolUse {
  tool: string;
  sessionID: string;
  callID: string;
}

type Lookup<T> = (request: { path: { id: string }; throwOnError: true }) => Promise<{ data: T }>;

interface Context {
  directory: string;
  client: { session: { get: Lookup<{ parentID?: string }>; messages: Lookup<Message[]> } };
}

function textsOf(parts: readonly Part[], isAdded: boolean): string {
  return parts
    .flatMap(({ type, text = '', synthetic = false }) => (type === 'text' && synthetic === isAdded ? text : []))
    .join('\n');
}

function promptOf(parts: readonly Part[], isSubAgent: boolean): PluginEvent {
  const [typed, added] = [textsOf(parts, false), textsOf(parts, true)];
  return {
    hook_event_name: 'prompt',
    ...(isSubAgent ? { attached: `${typed}\n${added}` } : { text: typed, attached: added }),
  };
}

function historyOf(messages: readonly Message[]): PluginEvent[] {
  return messages.flatMap<PluginEvent>(({ info, parts }) =>
    info.role === 'user'
      ? promptOf(parts, false)
      : parts.flatMap(({ tool, state }) => {
          const result = state?.output ?? state?.error;
          return result === undefined
            ? []
            : { hook_event_name: 'result', tool_name: tool, tool_input: state?.input, result };
        }),
  );
}

async function refuseOn(event: PluginEvent): Promise<string | undefined> {
  const answer = await askHook(event);
  if (answer.type === 'stop' || answer.type === 'failed') throw new Error(answer.forUser);
  return answer.type === 'warn' ? answer.forModel : undefined;
}

export function Taintline({ directory, client }: Context): Promise<object> {
  const sessions = new Map<string, Promise<PluginEvent>>();
  /** What the user typed for a command, whose filled-in template then comes as the message. */
  const commands = new Map<string, PluginEvent>();
  /** The calls that were let through and have had no result. A failure gets none, and shows only in the messages. */
  const running = new Set<string>();
  const cleanedErrors = new Map<string, string>();

  async function begin(id: string): Promise<PluginEvent> {
    const request = { path: { id }, throwOnError: true } as const;
    const { parentID } = (await client.session.get(request)).data;
    const session = { session_id: id, cwd: directory };
    if (parentID) return { ...session, parent_id: (await sessionOf(parentID)).parent_id ?? parentID };
    const history = historyOf((await client.session.messages(request)).data);
    await refuseOn({ ...session, hook_event_name: 'start', history });
    return session;
  }

  function sessionOf(id: string): Promise<PluginEvent> {
    const session = sessions.get(id) ?? begin(id);
    sessions.set(id, session);
    session.catch(() => sessions.delete(id));
    return session;
  }

  async function cleanText({ sessionID, tool }: Omit<ToolUse, 'callID'>, args: unknown, text: string): Promise<string> {
    const event = { ...(await sessionOf(sessionID)), tool_name: tool, tool_input: args };
    const { texts, notice } = await cleanTexts(event, [text]);
    return [...texts, ...(notice ? [notice] : [])].join('\n\n');
  }

  return Promise.resolve({
    'command.execute.before'(input: { command: string; sessionID: string; arguments: string }) {
      commands.set(input.sessionID, { command: input.command, text: input.arguments });
    },
    async 'chat.message'({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }) {
      const [session, command] = [await sessionOf(sessionID), commands.get(sessionID)];
      commands.delete(sessionID);
      const prompt = promptOf(parts, command !== undefined || session.parent_id !== undefined);
      const warning = await refuseOn({ ...session, ...prompt, ...(session.parent_id === undefined && command) });
      const added = parts.findLast(({ type, synthetic }) => type === 'text' && synthetic);
      if (warning && added) added.text = `${added.text ?? ''}\n\n${warning}`;
    },
    async 'tool.execute.before'({ tool, sessionID, callID }: ToolUse, { args }: { args: Args }) {
      const answer = await askHook({
        ...(await sessionOf(sessionID)),
        hook_event_name: 'call',
        tool_name: tool,
        tool_input: args,
      });
      if (answer.type === 'stop' || answer.type === 'failed') throw new Error(answer.forModel);
      if (answer.type === 'rewrite') Object.assign(args, answer.args);
      running.add(callID);
    },
    async 'tool.execute.after'(use: ToolUse & { args: Args }, result?: { output?: string; content?: Block[] }) {
      if (Array.isArray(result?.content)) {
        const event = { ...(await sessionOf(use.sessionID)), tool_name: use.tool, tool_input: use.args };
        result.content = await cleanBlocks(event, result.content);
      } else if (typeof result?.output === 'string') result.output = await cleanText(use, use.args, result.output);
      else return;
      running.delete(use.callID);
    },
    async 'experimental.chat.messages.transform'(_: unknown, { messages }: { messages: Message[] }) {
      for (const { info, parts } of messages) {
        for (const { tool = '', callID = '', state } of parts) {
          if (state?.error === undefined) continue;
          if (running.delete(callID))
            cleanedErrors.set(callID, await cleanText({ sessionID: info.sessionID, tool }, state.input, state.error));
          state.error = cleanedErrors.get(callID) ?? state.error;
        }
      }
    },
  });
}
