import type { JSONValue, TextPart, Tool } from 'ai';
import { inspectError, isAsyncIterable, withWarning } from '../../guard/function.ts';
import type { CallDecision, ToolCall } from '../../guard/types.ts';
import { type ModelOutput, outcomeOf } from './ai-sdk-messages.ts';
import { type Conversation, runTool } from './conversations.ts';

export type AnyTool = Tool<unknown, unknown>;

/** A call that the guard has decided on. */
export interface Checked extends Conversation {
  id: string;
  call: ToolCall;
  decision: CallDecision;
}

/** An output that was cleaned for the model carries the cleaned form, so that it survives being stored by a chat. */
interface Carrier {
  taintline?: { version: 1; output: ModelOutput } | null;
}

/** Kept beside structured outputs, whose shape the application relies on. */
const warnings = new WeakMap<object, string>();

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

export function modelOutputOf(tool: AnyTool): NonNullable<AnyTool['toModelOutput']> {
  return (options) => {
    const { output } = options;
    if (tool.toModelOutput) {
      const carried = (output as Carrier | null | undefined)?.taintline;
      return carried?.version === 1 ? carried.output : tool.toModelOutput(options);
    }
    if (typeof output === 'string') return { type: 'text', value: output };
    const warning = isObject(output) ? warnings.get(output) : undefined;
    return { type: 'json', value: (warning ? { warning, result: output } : (output ?? null)) as JSONValue };
  };
}

function warned(output: ModelOutput, warning: string | undefined): ModelOutput {
  if (!warning || output.type === 'execution-denied') return output;
  const part: TextPart = { type: 'text', text: warning };
  if (output.type === 'content') return { ...output, value: [part, ...output.value] };
  if (output.type === 'text' || output.type === 'error-text')
    return { ...output, value: `${warning}\n\n${output.value}` };
  return { ...output, value: { warning, result: output.value } };
}

/** Inspects exactly what the model will read, which for a tool with `toModelOutput` is not what it returned. */
async function inspectOutput(tool: AnyTool, { session, record, id, call }: Checked, raw: unknown): Promise<unknown> {
  const show = async (output: unknown): Promise<ModelOutput> =>
    modelOutputOf(tool)({ toolCallId: id, input: call.args, output });
  let output = raw;
  let shown = tool.toModelOutput && (await show(raw));
  const result = shown ? outcomeOf(shown).result : raw;
  const { content, warning } = await session.afterCall({ ...call, result });
  if (!shown) {
    output = withWarning({ content, warning });
    if (isObject(output) && warning) warnings.set(output, warning);
    shown = await show(output);
  } else if (content !== result || warning) {
    shown = warned({ ...shown, value: content } as ModelOutput, warning);
    output = { ...(isObject(raw) && !Array.isArray(raw) ? raw : { raw }), taintline: { version: 1, output: shown } };
  }
  record({ id, tool: call.tool, ...outcomeOf(shown) });
  return output;
}

async function fail({ session, record, id, call }: Checked, error: unknown): Promise<never> {
  record({ id, tool: call.tool, result: '', failed: true });
  throw await inspectError(session, call, error);
}

/** Preliminary outputs go only to the application. The model reads the last, so a cleaned one is added after it. */
async function* relay(tool: AnyTool, checked: Checked, outputs: AsyncIterable<unknown>): AsyncGenerator {
  const iterator = outputs[Symbol.asyncIterator]();
  const scoped: AsyncIterator<unknown> = {
    next: () => runTool(checked.session, () => iterator.next()),
    return: iterator.return?.bind(iterator),
  };
  let last: unknown;
  try {
    for await (last of { [Symbol.asyncIterator]: () => scoped }) yield last;
  } catch (error) {
    await fail(checked, error);
  }
  const output = await inspectOutput(tool, checked, last);
  if (output !== last) yield output;
}

/** Runs a call that may run. Like `execute`, it returns either a promise or, at once, an async iterable. */
export function runChecked(tool: AnyTool, checked: Checked, run: () => unknown): Promise<unknown> | AsyncGenerator {
  let started: unknown;
  try {
    started = runTool(checked.session, run);
  } catch (error) {
    return fail(checked, error);
  }
  if (isAsyncIterable(started)) return relay(tool, checked, started);
  return Promise.resolve(started).then(
    (output) => inspectOutput(tool, checked, output),
    (error: unknown) => fail(checked, error),
  );
}
