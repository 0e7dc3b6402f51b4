import type { Readable, Writable } from 'node:stream';
import pLimit from 'p-limit';
import { messageOf } from '../../system/errors.ts';
import { packageVersion } from '../../system/package.ts';
import { readLines, writeLine } from './lines.ts';
import { CODES, failure, fieldsOf, isRequest, type Message, parseMessages } from './messages.ts';
import { type Request, statedRevision, success } from './messages.ts';
import { callSandboxTool, type SandboxSettings, sandboxTools } from './sandbox-tools.ts';

const STATELESS_REVISION = '2026-07-28';
const HANDSHAKE_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
/** Each command has its own limits, so their number needs one too. */
const MAX_PARALLEL = 4;

function describe(request: Request): Message {
  const serverInfo = { name: 'taintline', version: packageVersion() };
  const capabilities = { tools: {} };
  const caching = { ttlMs: 0, cacheScope: 'private' };
  switch (request.method) {
    case 'initialize': {
      const wanted = HANDSHAKE_REVISIONS.find((revision) => revision === fieldsOf(request.params).protocolVersion);
      return success(request, { protocolVersion: wanted ?? HANDSHAKE_REVISIONS[0], capabilities, serverInfo });
    }
    case 'server/discover': {
      const _meta = { 'io.modelcontextprotocol/serverInfo': serverInfo };
      return success(request, { supportedVersions: [STATELESS_REVISION], capabilities, ...caching, _meta });
    }
    case 'tools/list':
      return success(request, { tools: sandboxTools(), ...(statedRevision(request) !== undefined && caching) });
    case 'ping':
      return success(request, {});
    default:
      return failure(request.id, CODES.unknownMethod, 'Method not found');
  }
}

/** Serves the sandbox to one client. Once the input ends, open calls are finished; `signal` stops them. */
export async function serveSandbox(
  { input, output, signal }: { input: Readable; output: Writable; signal: AbortSignal },
  settings: SandboxSettings,
): Promise<void> {
  const reply = (message: Message): Promise<void> => writeLine(output, JSON.stringify(message));
  const running = new Set<{ id: unknown; abort: AbortController; done: Promise<void> }>();
  const inTurn = pLimit(MAX_PARALLEL);

  async function answer(request: Request, cancelled: AbortSignal): Promise<Message | undefined> {
    const requested = statedRevision(request) ?? STATELESS_REVISION;
    if (requested !== STATELESS_REVISION) {
      const data = { supported: [STATELESS_REVISION], requested };
      return failure(request.id, CODES.unsupportedVersion, 'Unsupported protocol version', data);
    }
    if (request.method !== 'tools/call') return describe(request);
    const result = await inTurn(() =>
      cancelled.aborted ? undefined : callSandboxTool(fieldsOf(request.params), settings, cancelled),
    );
    if (cancelled.aborted) return undefined;
    return result ? success(request, result) : failure(request.id, CODES.invalidParams, 'There is no such tool.');
  }

  function start(request: Request): void {
    const abort = new AbortController();
    const done = answer(request, abort.signal)
      .catch((error: unknown) => failure(request.id, CODES.internal, messageOf(error)))
      .then(async (message) => {
        if (message) await reply(message);
        running.delete(call);
      });
    const call = { id: request.id, abort, done };
    running.add(call);
  }

  signal.addEventListener('abort', () => {
    input.destroy();
    for (const { abort } of running) abort.abort();
  });
  for await (const line of readLines(input)) {
    for (const received of parseMessages(line)) {
      if ('problem' in received) {
        await reply(failure(received.id ?? null, received.code, `The message ${received.problem}.`));
      } else if (isRequest(received.message)) start(received.message);
      else if (received.message.method === 'notifications/cancelled') {
        const { requestId } = fieldsOf(received.message.params);
        for (const { id, abort } of running) if (id === requestId) abort.abort();
      }
    }
  }
  await Promise.all(Array.from(running, ({ done }) => done));
}
