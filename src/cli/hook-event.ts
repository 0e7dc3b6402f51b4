import { writeSync } from 'node:fs';
import * as z from 'zod/mini';
import { RECOVERY, startDeadline } from '../adapters/hooks/deadline.ts';
import type { HookEvent } from '../adapters/hooks/host.ts';
import { PLACE } from '../adapters/hooks/hosts/common.ts';
import { type Agent, AGENTS, hostOf, senderOf } from '../adapters/hooks/hosts/index.ts';
import { runEvent } from '../adapters/hooks/run.ts';
import { markUnread } from '../guard/stored/unread.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { expectShortRun } from '../system/optimiser.ts';
import { parseJson } from '../system/schema.ts';
import { countInput, watchInput } from '../system/workload.ts';
import { decodeText } from '../text/decode.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { printable } from '../text/terminal.ts';
import { readInput } from './stdin.ts';

/** Checking an event of this size takes far less than the deadline, whatever is in it. */
const LIGHT_BYTES = 64_000;
/** The same for only parsing it. */
const LIGHT_JSON_BYTES = 1_000_000;
/** The same for code, which is analysed: a command line, the values that it builds, and the files that are opened. */
const LIGHT_CODE_BYTES = 32_000;
/** A command line is analysed several times. */
const LINE_WEIGHT = 4;

/** Exit code 2 blocks in every host. Any other failure lets the call run. */
function block(error: unknown): never {
  const cause = printable(maskSecrets(messageOf(error)));
  writeSync(2, `Taintline could not check this, so it is stopped.\n${cause}\n${RECOVERY}\n`);
  process.exit(2);
}

/** A host reports the agent's own edit with a copy of the whole file, which is not looked at. */
function checkedSize(event: HookEvent, whole: number): number {
  const isEdit = whole > LIGHT_BYTES && event.type === 'result' && event.call.kind === 'write' && !event.failed;
  return isEdit ? JSON.stringify(event.call).length : whole;
}

const fieldsSchema = z.record(z.string(), z.unknown());

/** A result reaches the model though its event cannot be read. */
function parseEvent(agent: Agent, data: Record<string, unknown>): HookEvent | undefined {
  try {
    return hostOf(agent).parse(data);
  } catch (error) {
    const session = data.conversation_id ?? data.session_id;
    if (typeof session === 'string' && /^(?:post|after|result)/i.test(String(data.hook_event_name)))
      markUnread(session);
    throw error;
  }
}

/** Answers the event on standard input, and fails closed. Returns the kind of event that it was. */
export async function answerEvent(name: string, options: { config?: string; deadline?: number } = {}): Promise<string> {
  process.on('uncaughtException', block);
  try {
    const deadline = startDeadline(options.deadline);
    const named = AGENTS.find((known) => known === name);
    if (!named) throw new UsageError(`"${name}" is not an agent. Name one of ${AGENTS.join(', ')}.`);
    const bytes = await readInput();
    if (bytes.length > LIGHT_JSON_BYTES) deadline.startWatchdog();
    const data = parseJson(fieldsSchema, decodeText(bytes), PLACE);
    const agent = senderOf(named, data);
    const event = parseEvent(agent, data);
    if (!event) return 'unknown event';
    if (checkedSize(event, bytes.length) > LIGHT_BYTES) deadline.startWatchdog();
    if (event.type === 'call') expectShortRun();
    watchInput((total) => {
      if (total > LIGHT_CODE_BYTES) deadline.startWatchdog();
    });
    if ('call' in event && event.call.kind === 'run') countInput(LINE_WEIGHT * JSON.stringify(event.call.args).length);
    const outcome = await runEvent(event, {
      agent,
      deadline,
      config: options.config,
      isProbe: data.taintline_probe === true,
    });
    const answer = hostOf(agent).answer(outcome, event);
    if (answer) process.stdout.write(`${JSON.stringify(answer)}\n`);
    return [event.type, 'call' in event && event.call.kind, outcome.type].join(' ');
  } catch (error) {
    block(error);
  }
}
