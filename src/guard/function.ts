import { messageOf } from '../system/errors.ts';
import type { CallDecision, InspectedResult, Session, ToolCall, ToolDefinition } from './types.ts';

/** Puts a doubtful call to the user. `decision.reasons` says why it is doubtful. */
export type Ask = (call: ToolCall, decision: CallDecision) => boolean | Promise<boolean>;

export interface GuardFunctionOptions extends Partial<ToolDefinition> {
  /** The conversation's session, or a function that finds it for each call. */
  session: Session | (() => Session);
  /** Names for positional arguments. A lone object needs none. */
  argumentNames?: readonly string[];
  /** Without it nobody is there to ask, and a doubtful call is refused. */
  ask?: Ask;
}

/** What a guarded function resolves to: its own result, or the refusal. */
export type Guarded<Result> = Promise<
  (Awaited<Result> extends AsyncIterable<infer Item> ? AsyncIterable<Item> : Awaited<Result>) | string
>;

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

/** A policy's denial is not the user's to lift. */
export function canAsk({ action, approval }: CallDecision): boolean {
  return action === 'ask' && approval !== undefined;
}

/** The content, with the warning before it if it is text. */
export function withWarning({ content, warning }: Pick<InspectedResult, 'content' | 'warning'>): unknown {
  return warning && typeof content === 'string' ? `${warning}\n\n${content}` : content;
}

/** A model reads an error's message, which can quote a server. It is the same error unless that had to change. */
export async function inspectError(session: Session, call: ToolCall, error: unknown): Promise<unknown> {
  const result = messageOf(error);
  const message = withWarning(await session.afterCall({ ...call, result }));
  return message === result ? error : new Error(String(message), { cause: error });
}

function argumentsOf(values: unknown[], names: readonly string[] | undefined): unknown {
  const [first] = values;
  if (!names && values.length === 1 && typeof first === 'object') return first;
  return Object.fromEntries(values.map((value, at) => [names?.[at] ?? `argument${at + 1}`, value]));
}

async function* inspectEach(session: Session, call: ToolCall, items: AsyncIterable<unknown>): AsyncGenerator {
  try {
    for await (const result of items) yield withWarning(await session.afterCall({ ...call, result }));
  } catch (error) {
    throw await inspectError(session, call, error);
  }
}

/**
 * Guards any function that a model can call. It keeps its name, properties and parameters, and resolves to the
 * inspected result or, if it did not run, to the refusal. Give the model either.
 *
 * @example
 * const send = guardFunction(sendMail, { session, description: 'Sends an e-mail.' });
 */
export function guardFunction<Args extends unknown[], Result, Properties>(
  run: ((...args: Args) => Result) & Properties,
  { session: source, argumentNames, ask, ...stated }: GuardFunctionOptions,
): ((...args: Args) => Guarded<Result>) & Pick<Properties, keyof Properties> {
  const { description, parameters } = run as Partial<ToolDefinition>;
  const definition = { name: run.name, description, parameters, ...stated };
  if (!definition.name) throw new TypeError('The function has no name. Pass guardFunction a `name` for it.');
  if (typeof source !== 'function') source.addTools([definition]);

  async function guarded(this: unknown, ...values: Args): Promise<unknown> {
    const session = typeof source === 'function' ? source() : source;
    session.addTools([definition]);
    const call = { tool: definition.name, args: argumentsOf(values, argumentNames) };
    const decision = await session.beforeCall(call);
    if (canAsk(decision) && (await ask?.(call, decision)) === true) await session.approve(call);
    else if (decision.action !== 'allow') return decision.refusal;

    let result: unknown;
    try {
      result = await run.apply(this, values);
    } catch (error) {
      throw await inspectError(session, call, error);
    }
    if (isAsyncIterable(result)) return inspectEach(session, call, result);
    return withWarning(await session.afterCall({ ...call, result }));
  }

  Object.defineProperties(Object.assign(guarded, run), { name: { value: run.name }, length: { value: run.length } });
  return guarded as ReturnType<typeof guardFunction<Args, Result, Properties>>;
}
