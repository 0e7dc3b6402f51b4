import { buffer } from 'node:stream/consumers';
import { messageOf } from '../../system/errors.ts';
import { decodeText } from '../../text/decode.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { RECOVERY, startDeadline } from './deadline.ts';
import { handle } from './handle.ts';
import { type Agent, HOSTS } from './hosts/index.ts';

/** Checking an event of this size takes far less than the deadline, whatever is in it. */
const LIGHT_BYTES = 64_000;

export interface HookReply {
  /** 2 blocks in every host. Any other failure lets the call run. */
  code: 0 | 2;
  stdout?: string;
  stderr?: string;
}

/** Answers one event, and fails closed. */
export async function runHook(
  agent: Agent,
  input: NodeJS.ReadableStream,
  options: { config?: string; deadline?: number },
): Promise<HookReply> {
  const deadline = startDeadline(options.deadline);
  try {
    const bytes = await buffer(input);
    if (bytes.length > LIGHT_BYTES) deadline.beforeHeavyWork();
    const host = HOSTS[agent];
    const event = host.parse(decodeText(bytes));
    const answer = event && host.answer(await handle(event, { agent, deadline, config: options.config }), event);
    return { code: 0, stdout: answer && JSON.stringify(answer) };
  } catch (error) {
    const cause = maskSecrets(messageOf(error));
    return { code: 2, stderr: `Taintline could not check this, so it is stopped.\n${cause}\n${RECOVERY}` };
  }
}
