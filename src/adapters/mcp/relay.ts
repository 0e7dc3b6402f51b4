import { messageOf } from '../../system/errors.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Gate, Passage } from './gate.ts';
import { CODES, failure, fieldsOf, isRequest, type Message, parseMessages } from './messages.ts';
import { type Received, refusal, type Request } from './messages.ts';
import type { Questions } from './questions.ts';
import { trackRequests } from './unanswered.ts';
import type { Upstream } from './upstream.ts';

export interface RelayParts {
  server: Upstream;
  gate: Gate;
  questions: Questions;
  toClient: (text: string) => Promise<void>;
  log: (message: string) => void;
}

/** Carries messages both ways. Each side's must be given in order, one at a time. */
export interface Relay {
  fromClient: (line: string) => Promise<void>;
  fromServer: (line: string) => Promise<void>;
  /** Answers every open request, and every later one, with this error. */
  failAll: (message: string) => Promise<void>;
  isWaiting: () => boolean;
}

type Valid = Extract<Received, { message: Message }>;

const textFor = (message: Message, { message: original, text }: Valid): string =>
  message === original ? text : JSON.stringify(message);

export function openRelay({ server, gate, questions, toClient, log }: RelayParts): Relay {
  const reply = (message: Message): Promise<void> => toClient(JSON.stringify(message));
  const unanswered = trackRequests(({ id }, problem) => {
    const message = `Taintline: in place of an answer, the server sent a message that ${problem}. The request may have run.`;
    void reply(failure(id, CODES.internal, message));
  });
  let fatal: string | undefined;

  function notChecked(request: Request, what: string, error: unknown): Message {
    log(`${request.method} could not be checked: ${messageOf(error)}`);
    const advice = 'The user can find the cause in the log of this server.';
    return refusal(request, `Taintline could not check this, so ${what}. ${advice}`);
  }

  async function pass(pending: Promise<Passage | undefined>, request: Request, received: Valid): Promise<void> {
    const passage = await pending.catch((error: unknown) => ({ reply: notChecked(request, 'it did not run', error) }));
    if (!passage) return;
    // Other messages go on while the user decides, and the answer is one of them.
    if ('later' in passage) void pass(passage.later, request, received);
    else if ('reply' in passage) await reply(passage.reply);
    else if (fatal) await reply(failure(request.id, CODES.internal, fatal));
    else {
      unanswered.add(passage.forward);
      await server.send(textFor(passage.forward, received), passage.forward);
    }
  }

  async function onClientMessage(received: Valid): Promise<void> {
    const { message, text } = received;
    if (isRequest(message)) {
      if (!unanswered.has(message.id)) return pass(gate.request(message), message, received);
      return reply(
        failure(null, CODES.invalidRequest, 'Taintline: a request reuses the id of one that is still open.'),
      );
    }
    // A lenient server would run it, and there would be nobody to tell of a refusal.
    if (message.method === 'tools/call' || message.method === 'resources/read')
      return reply(failure(null, CODES.invalidRequest, `Taintline: ${message.method} needs an id.`));
    if (message.method === undefined && questions.hear(message)) return;
    if (message.method === 'notifications/cancelled') {
      const { requestId = null } = fieldsOf(message.params);
      questions.withdraw(requestId);
      unanswered.take(requestId);
    }
    await server.send(text, message);
  }

  /** What the client gets for a message of the server's, if anything. */
  async function judged(message: Message): Promise<Message | undefined> {
    if (message.method === 'notifications/progress') unanswered.extend();
    if (message.method !== undefined) return gate.notification(message);
    if (message.id === undefined || message.id === null) {
      unanswered.unreadable({ problem: 'is an error without an id', code: CODES.internal, text: '{"error"' });
      return message.error ? message : undefined;
    }
    // Clients take "1" for 1, so an answer that matches nothing here could still reach the model, uninspected.
    const request = unanswered.take(message.id) ?? unanswered.take(Number(message.id));
    if (!request) return undefined;
    return gate
      .response(request, message)
      .catch((error: unknown) => notChecked(request, 'its result is withheld', error));
  }

  return {
    async fromClient(line) {
      for (const received of parseMessages(line)) {
        if ('message' in received) await onClientMessage(received);
        else await reply(failure(received.id ?? null, received.code, `Taintline: the message ${received.problem}.`));
      }
    },
    async fromServer(line) {
      for (const received of parseMessages(line)) {
        if ('problem' in received) {
          const start = maskSecrets(received.text.slice(0, 5000)).slice(0, 200);
          log(`The server sent a message that ${received.problem}: ${start}`);
          unanswered.unreadable(received);
          continue;
        }
        const message = await judged(received.message).catch((error: unknown) => {
          log(`A notification could not be checked, and was dropped: ${messageOf(error)}`);
        });
        if (message) await toClient(textFor(message, received));
      }
    },
    async failAll(message) {
      fatal = message;
      for (const { id } of unanswered.all()) {
        if (unanswered.take(id)) await reply(failure(id, CODES.internal, message));
      }
    },
    isWaiting: () => unanswered.all().some(({ method }) => method !== 'subscriptions/listen'),
  };
}
