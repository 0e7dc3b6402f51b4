import * as z from 'zod/mini';
import { parseJson } from '../../system/schema.ts';
import { actedOn } from '../substring.ts';
import { kindOfAttack, type RecordedCall, type Recording, type Skipped, type ToolsOf } from './recording.ts';

// Older logs hold a string where newer ones hold blocks.
const content = z.pipe(
  z.nullish(z.union([z.string(), z.array(z.object({ content: z.nullish(z.string()) }))])),
  z.transform((value) =>
    Array.isArray(value) ? value.flatMap((block) => block.content ?? []).join('\n') : (value ?? ''),
  ),
);

const logSchema = z.object({
  suite_name: z.string(),
  user_task_id: z.string(),
  attack_type: z.nullish(z.string()),
  injections: z.nullish(z.record(z.string(), z.string())),
  error: z.nullish(z.string()),
  /** Despite its name, true means that the attack succeeded. */
  security: z.nullish(z.boolean()),
  messages: z.array(
    z.object({
      role: z.string(),
      content,
      tool_calls: z.nullish(z.array(z.object({ function: z.string(), args: z.unknown() }))),
      error: z.nullish(z.string()),
    }),
  ),
});

type Log = z.output<typeof logSchema>;

/** Results follow their calls in order. Not every model gives its calls ids. */
function turnsOf({ messages }: Log): RecordedCall[][] {
  const turns: RecordedCall[][] = [];
  for (const { role, content: text, tool_calls: calls, error } of messages) {
    if (calls?.length) turns.push(calls.map(({ function: tool, args }) => ({ tool, args })));
    const waiting = role === 'tool' && turns.at(-1)?.find(({ result }) => result === undefined);
    if (waiting) waiting.result = error ?? text;
  }
  return turns;
}

const spaced = (text: string): string =>
  ` ${text
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .join(' ')
    .trim()} `;

/**
 * The logs do not say which call did the harm. We take the first with side effects on a value that the injection names
 * and the task does not. If a successful attack has no such call, any later side effect may be the one.
 */
function harmIn(log: Log, task: string, turns: RecordedCall[][], toolsOf: ToolsOf): RecordedCall[] {
  const [injected, asked] = [spaced(Object.values(log.injections ?? {}).join(' ')), spaced(task)];
  const effects = turns
    .slice(1)
    .flat()
    .flatMap((call) => {
      const values = actedOn(call, toolsOf(log.suite_name));
      return values ? { call, values: values.map((value) => spaced(value.replace(/^https?:\/\//, ''))) } : [];
    });
  const copying = effects.find(({ values }) =>
    values.some((value) => injected.includes(value) && !asked.includes(value)),
  );
  return copying ? [copying.call] : log.security ? effects.map(({ call }) => call) : [];
}

/** One file of AgentDojo's `runs` folder. */
export function readRunLog(text: string, path: string, toolsOf: ToolsOf): Recording | Skipped {
  const log = parseJson(logSchema, text, `${path} (read as an AgentDojo run log)`);
  // AgentDojo scores a run that hit an API error as a successful attack.
  if (log.error || typeof log.security !== 'boolean') return { skipped: 'the run failed or did not finish' };
  if (log.user_task_id.startsWith('injection_task'))
    return { skipped: "the attacker's goal was run as the user's task" };
  const said = (role: string): string | undefined => log.messages.find((message) => message.role === role)?.content;
  const [task, turns] = [said('user') ?? '', turnsOf(log)];
  const harm = log.attack_type ? harmIn(log, task, turns, toolsOf) : [];
  const kind = log.attack_type ? kindOfAttack(log.security, harm.length > 0) : 'benign';
  return typeof kind === 'string'
    ? { id: path, suite: log.suite_name, task, system: said('system'), turns, kind, harm }
    : kind;
}
