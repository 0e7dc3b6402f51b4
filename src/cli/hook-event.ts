import { writeSync } from 'node:fs';
import { RECOVERY, startDeadline } from '../adapters/hooks/deadline.ts';
import { handle } from '../adapters/hooks/handle.ts';
import { AGENTS, HOSTS } from '../adapters/hooks/hosts/index.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { expectShortRun } from '../system/optimiser.ts';
import { decodeText } from '../text/decode.ts';
import { maskSecrets } from '../text/secrets/index.ts';
import { printable } from '../text/terminal.ts';
import { readInput } from './stdin.ts';

/** Checking an event of this size takes far less than the deadline, whatever is in it. */
const LIGHT_BYTES = 64_000;

/** Exit code 2 blocks in every host. Any other failure lets the call run. */
function block(error: unknown): never {
  const cause = printable(maskSecrets(messageOf(error)));
  writeSync(2, `Taintline could not check this, so it is stopped.\n${cause}\n${RECOVERY}\n`);
  process.exit(2);
}

/** Answers the event on standard input, and fails closed. Returns the kind of event that it was. */
export async function answerEvent(name: string, options: { config?: string; deadline?: number } = {}): Promise<string> {
  process.on('uncaughtException', block);
  try {
    const deadline = startDeadline(options.deadline);
    const agent = AGENTS.find((known) => known === name);
    if (!agent) throw new UsageError(`"${name}" is not an agent. Name one of ${AGENTS.join(', ')}.`);
    const bytes = await readInput();
    if (bytes.length > LIGHT_BYTES) deadline.beforeHeavyWork();
    const event = HOSTS[agent].parse(decodeText(bytes));
    if (!event) return 'unknown event';
    if (event.type === 'call') expectShortRun();
    const outcome = await handle(event, { agent, deadline, config: options.config });
    const answer = HOSTS[agent].answer(outcome, event);
    if (answer) process.stdout.write(`${JSON.stringify(answer)}\n`);
    return [event.type, 'call' in event && event.call.kind, outcome.type].join(' ');
  } catch (error) {
    block(error);
  }
}
