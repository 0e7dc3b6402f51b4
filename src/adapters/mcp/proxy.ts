import { randomUUID } from 'node:crypto';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { flush } from '../../guard/events.ts';
import { openResidentSession } from '../../guard/stored/resident.ts';
import type { Policy } from '../../policy/schema.ts';
import { messageOf } from '../../system/errors.ts';
import { type Catalogue, openCatalogue } from './catalogue.ts';
import { openGate } from './gate.ts';
import { readLines, writeLine } from './lines.ts';
import type { Message } from './messages.ts';
import { openQuestions } from './questions.ts';
import { openRelay, type Relay } from './relay.ts';
import type { Upstream } from './upstream.ts';

/** How long answers are waited for once the client has closed its side. */
const DRAIN_MS = 30_000;
/** How long a client is given to make its first request of a server that failed at once, and so hear why. */
const LAST_WORD_MS = 250;
const POLL_MS = { drain: 20, pins: 2000 };

export interface ProxyOptions {
  input: Readable;
  output: Writable;
  /** Starts the server, once all else is ready. */
  connect: (schemaOf: (tool: string) => unknown) => Upstream;
  /** The server's tools are pinned under this name. */
  name: string;
  /** Proxies that give the same name share one session. Without it, the session ends with this proxy. */
  session?: string;
  idleMs?: number;
  workspace?: string;
  policy: Policy;
  /** Ends the server without waiting for its answers. */
  signal?: AbortSignal;
  log: (message: string) => void;
}

async function pump(lines: AsyncIterable<string>, take: Relay['fromClient'], log: ProxyOptions['log']): Promise<void> {
  for await (const line of lines) {
    await take(line).catch((error: unknown) => {
      log(`A message could not be relayed: ${messageOf(error)}`);
    });
  }
}

/** Makes the client fetch the tools again once the user has accepted one. */
function announceReleases(
  catalogue: Catalogue,
  send: (message: Message) => void,
  log: ProxyOptions['log'],
): () => void {
  const stop = (): void => {
    clearInterval(timer);
  };
  const timer = setInterval(() => {
    try {
      if (catalogue.released()) send({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
    } catch (error) {
      log(messageOf(error));
      stop();
    }
  }, POLL_MS.pins).unref();
  return stop;
}

/** Guards one server for one client until either ends. It gives 0 if the client left, else the server's exit code. */
export async function runProxy(options: ProxyOptions): Promise<number> {
  const { input, output, name, policy, signal, log } = options;
  const catalogue = openCatalogue(name, policy, log);
  const isPrivate = options.session === undefined;
  const id = `mcp:${options.session ?? randomUUID()}`;
  const session = await openResidentSession({ id, isPrivate, idleMs: options.idleMs, cwd: options.workspace }, policy);
  const toClient = (text: string): Promise<void> => writeLine(output, text);
  const send = (message: Message): void => void toClient(JSON.stringify(message));
  const questions = openQuestions(send);
  const gate = openGate({ session, catalogue, questions, policy, log });
  const server = options.connect((tool) => catalogue.definition(tool)?.parameters);
  const relay = openRelay({ server, gate, questions, toClient, log });
  const stopAnnouncing = announceReleases(catalogue, send, log);

  const fromServer = pump(server.output, relay.fromServer, log);
  const fromClient = pump(readLines(input), relay.fromClient, log);
  const signalled = new Promise((resolve) => signal?.addEventListener('abort', resolve));
  const clientLeft = await Promise.race([
    Promise.race([fromClient, ...(signal?.aborted ? [undefined] : [signalled])]).then(() => true),
    fromServer.then(() => false),
  ]);

  questions.withdraw();
  server.finish();
  const serverLeft = fromServer.then(() => true);
  for (const until = Date.now() + DRAIN_MS; relay.isWaiting() && !signal?.aborted && Date.now() < until;) {
    if (await Promise.race([serverLeft, sleep(POLL_MS.drain)])) break;
  }
  await server.stop();
  const [{ reason, exitCode }] = await Promise.all([server.ended, fromServer]);
  await relay.failAll(`Taintline: the server ${reason}.`);
  if (!clientLeft) {
    log(`The server ${reason}.`);
    await Promise.race([fromClient, sleep(LAST_WORD_MS)]);
  }
  input.destroy();
  await fromClient;
  questions.withdraw();
  stopAnnouncing();
  await session.close();
  // Once this returns, a signal ends the process at once.
  await flush();
  return clientLeft ? 0 : exitCode;
}
