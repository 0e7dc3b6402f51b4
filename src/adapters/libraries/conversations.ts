import { AsyncLocalStorage } from 'node:async_hooks';
import type { Ask } from '../../guard/function.ts';
import { inspect } from 'node:util';
import { createGuard } from '../../guard/guard.ts';
import { noteShownWhole } from '../../guard/after-call.ts';
import type { GuardOptions, Session, SessionOptions, ToolDefinition } from '../../guard/types.ts';
import { sha256 } from '../../system/digest.ts';
import { messageOf, UsageError } from '../../system/errors.ts';

export interface AdapterOptions extends GuardOptions, Omit<SessionOptions, 'id' | 'tools'> {
  /** Who settles a doubtful call: `true` for the framework's own approval, a function of yours, or `false` to refuse. */
  ask?: boolean | Ask;
  /** How many sessions stay in memory. The default is 256. Any other is rebuilt from its messages when it is needed. */
  maxConversations?: number;
}

export interface ResultTurn {
  role: 'result';
  id: string;
  tool: string;
  args?: unknown;
  result: unknown;
  /** Frameworks reword errors, so a failure is known by its call alone. */
  failed?: boolean;
}

/** What the guard needs of a message, in any framework. What the model wrote is left out. */
export type Turn = { role: 'system' | 'user'; id?: string; text: string } | ResultTurn;

/** A moment at which the model calls tools. */
export interface Step {
  /** The application's name for the conversation. Without one, it is recognised by its messages. */
  thread?: string;
  /** An object that the calls of this step share, and those of no other. */
  anchor?: object;
  turns: readonly Turn[];
  tools: readonly ToolDefinition[];
}

export interface Conversation {
  session: Session;
  /** Notes a result that the session has dealt with, as it will stand in the messages. */
  record: (turn: Omit<ResultTurn, 'role'>) => void;
}

interface Held {
  session: Session;
  /** What it is filed under: its thread, or else its latest result. */
  key?: string;
  /** The digests of the turns that the session knows. */
  seen: Set<string>;
  caughtUp: Promise<void>;
}

/** The session whose tool is running. An agent that a tool starts gets its prompt from a model, not from the user. */
const running = new AsyncLocalStorage<{ session?: Session }>();

/** Runs a tool, so that any guarded agent in it starts from what this session knows. */
export function runTool<T>(session: Session, run: () => T): T {
  const scope: { session?: Session } = { session };
  // Timers and connections that the tool opened keep the scope, and may go on to serve other conversations.
  const end = (): boolean => delete scope.session;
  let result: T | undefined;
  try {
    return (result = running.run(scope, run));
  } finally {
    void Promise.resolve(result).then(end, end);
  }
}

function digestOf(turn: Turn, repeat = 0): string {
  const parts =
    turn.role === 'result'
      ? [turn.id, turn.tool, turn.failed ? [] : [turn.result]]
      : [turn.role, turn.id ?? repeat, turn.text];
  return sha256(textOf(parts), 'base64');
}

/** A result can hold what JSON cannot, such as a cycle or a big integer. */
function textOf(parts: unknown): string {
  try {
    return JSON.stringify(parts);
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return inspect(parts, { depth: 8 });
    throw error;
  }
}

/** A second "yes" is another turn than the first. */
function byDigest(turns: readonly Turn[]): Map<string, Turn> {
  let messages = 0;
  return new Map(turns.map((turn) => [digestOf(turn, turn.role === 'result' ? 0 : messages++), turn]));
}

async function learn(session: Session, turns: Turn[], isSubAgent: boolean): Promise<void> {
  for (const turn of turns) {
    try {
      if (turn.role === 'result')
        noteShownWhole(session, await session.afterCall({ tool: turn.tool, args: turn.args, result: turn.result }));
      else if (turn.role === 'user' && !isSubAgent) await session.addUserMessage(turn.text);
    } catch (error) {
      // The model has seen this turn. To throw would fail every later step of the conversation too.
      session.missedResult();
      process.emitWarning(`Taintline could not read an earlier message: ${messageOf(error)}`);
    }
  }
}

/** Returns the function that finds a step's conversation, and brings its session up to date with the messages. */
export function trackConversations(options: AdapterOptions): (step: Step) => Promise<Conversation> {
  const { maxConversations = 256, task, cwd, untrustedUser, trusted } = options;
  if (!Number.isInteger(maxConversations) || maxConversations < 1)
    throw new UsageError(`maxConversations is ${maxConversations}. Give a whole number above 0.`);
  const guard = createGuard(options);
  const filed = new Map<string, Held>();
  const anchored = new WeakMap<object, Held>();

  function file(held: Held, key: string): void {
    if (held.key !== undefined && filed.get(held.key) === held) filed.delete(held.key);
    filed.delete(key);
    filed.set((held.key = key), held);
    const [oldest] = filed.keys();
    if (filed.size > maxConversations && oldest !== undefined) filed.delete(oldest);
  }

  /** Conversations can start alike, or branch. A session fits only if all that it knows is in these messages. */
  function recognise(anchor: object | undefined, history: Map<string, Turn>): Held | undefined {
    const candidates = [...history.keys()].flatMap((digest) => filed.get(digest) ?? []);
    return (
      (anchor && anchored.get(anchor)) ?? candidates.findLast(({ seen }) => [...seen].every((d) => history.has(d)))
    );
  }

  function begin({ thread, turns, tools }: Step, parent: Session | undefined): Held {
    const prompts = turns.flatMap((turn) => (turn.role === 'system' ? turn.text : []));
    const system = [options.system ?? '', ...prompts].join('\n');
    const session = parent
      ? guard.restore(parent.save())
      : guard.session({ id: thread, task, system, cwd, untrustedUser, trusted });
    session.addTools(tools);
    return { session, seen: new Set(), caughtUp: Promise.resolve() };
  }

  return async (step) => {
    const parent = running.getStore()?.session;
    const history = byDigest(step.turns);
    // Calls that come with no thread and no messages cannot be told apart. A sub-agent inherits its parent's thread.
    const thread = parent ? undefined : (step.thread ?? (history.size === 0 ? '' : undefined));
    const key = thread === undefined ? undefined : `thread ${thread}`;
    const held = (key ? filed.get(key) : recognise(step.anchor, history)) ?? begin(step, parent);
    if (key) file(held, key);
    else if (step.anchor) anchored.set(step.anchor, held);

    const { session, seen } = held;
    const unseen = [...history].flatMap(([digest, turn]) => (seen.has(digest) ? [] : turn));
    for (const digest of history.keys()) seen.add(digest);
    await (held.caughtUp = held.caughtUp.then(() => learn(session, unseen, parent !== undefined)));
    return {
      session,
      record(turn) {
        const digest = digestOf({ role: 'result', ...turn });
        seen.add(digest);
        file(held, key ?? digest);
      },
    };
  };
}
