import { randomUUID } from 'node:crypto';
import type { CallDecision, ToolCall } from '../../guard/types.ts';
import { isRecord } from '../../system/schema.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { printableLine } from '../../text/terminal.ts';
import { type Fields, fieldsOf, type Id, type Message, type Request, success } from './messages.ts';

const PREFIX = 'taintline-';
const PATIENCE_MS = 5 * 60_000;
const MAX_SHOWN = 1000;

export type Answer = 'yes' | 'no' | 'none';

/** Puts stopped calls to the user through elicitation. Ids are random and never reach the server, which cannot answer. */
export interface Questions {
  /** Before 2026-07-28: asks in a request of our own, while the call waits. */
  ask: (request: Request, call: ToolCall, decision: CallDecision) => Promise<Answer | 'cancelled'>;
  /** Takes a response that is meant for `ask`. False if it is the server's. */
  hear: (response: Message) => boolean;
  /** The client has cancelled this request or, without an id, has gone. */
  withdraw: (id?: unknown) => void;
  /** From 2026-07-28: a result that makes the client ask, and then send the call again. */
  requireInput: (request: Request, call: ToolCall, decision: CallDecision) => Message;
  /** Reads such a second call. `request` is the call as it first was. */
  resume: (retry: Request) => { request: Request; answer: Answer; decision?: CallDecision } | undefined;
}

/** A client that names no mode has forms. */
export function canAsk(capabilities: unknown): boolean {
  const { elicitation } = fieldsOf(capabilities);
  return isRecord(elicitation) && (elicitation.form !== undefined || elicitation.url === undefined);
}

function elicitation({ tool, args }: ToolCall, { reasons }: CallDecision): { method: string; params: Fields } {
  const call = maskSecrets(`${tool} ${JSON.stringify(args ?? {})}`);
  const shown = call.length > MAX_SHOWN ? `${call.slice(0, MAX_SHOWN)}… (${call.length - MAX_SHOWN} more)` : call;
  const lines = ['Taintline has stopped a call.', ...reasons.map(({ message }) => message), shown];
  // Some clients accept a form without fields by themselves, so consent is a field.
  const properties = { allow: { type: 'boolean', title: 'Allow this call' } };
  const requestedSchema = { type: 'object', properties, required: ['allow'] };
  return { method: 'elicitation/create', params: { message: lines.map(printableLine).join('\n'), requestedSchema } };
}

function answerIn(result: unknown): Answer {
  const { action, content } = fieldsOf(result);
  const { allow } = fieldsOf(content);
  if (action === 'accept' && allow === true) return 'yes';
  return action === 'decline' || (action === 'accept' && allow === false) ? 'no' : 'none';
}

function subjectOf({ method, params }: Request): string {
  const { name, uri, arguments: args } = fieldsOf(params);
  return JSON.stringify([method, name, uri, args]);
}

const isOurs = (id: unknown): id is string => typeof id === 'string' && id.startsWith(PREFIX);

export function openQuestions(toClient: (message: Message) => void): Questions {
  const asked = new Map<string, { about: Id; settle: (answer: Answer | 'cancelled') => void }>();
  const awaited = new Map<string, { request: Request; decision: CallDecision }>();

  function giveUp(id: string, answer: 'none' | 'cancelled'): void {
    toClient({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } });
    asked.get(id)?.settle(answer);
  }

  return {
    ask: (request, call, decision) =>
      new Promise((resolve) => {
        const id = PREFIX + randomUUID();
        const timer = setTimeout(giveUp, PATIENCE_MS, id, 'none');
        asked.set(id, {
          about: request.id,
          settle(answer) {
            clearTimeout(timer);
            asked.delete(id);
            resolve(answer);
          },
        });
        toClient({ jsonrpc: '2.0', id, ...elicitation(call, decision) });
      }),
    hear({ id, result }) {
      if (isOurs(id)) asked.get(id)?.settle(answerIn(result));
      return isOurs(id);
    },
    withdraw(request) {
      for (const [id, { about }] of asked) if (request === undefined || request === about) giveUp(id, 'cancelled');
    },
    requireInput(request, call, decision) {
      const requestState = PREFIX + randomUUID();
      awaited.set(requestState, { request, decision });
      setTimeout(() => awaited.delete(requestState), PATIENCE_MS).unref();
      const inputRequests = { taintline: elicitation(call, decision) };
      return success(request, { resultType: 'input_required', inputRequests, requestState });
    },
    resume(retry) {
      const { requestState, inputResponses, ...params } = fieldsOf(retry.params);
      if (!isOurs(requestState)) return undefined;
      const first = awaited.get(requestState);
      awaited.delete(requestState);
      if (!first || subjectOf(first.request) !== subjectOf(retry))
        return { request: { ...retry, params }, answer: 'none' };
      // The first call may itself have answered a question of the server's.
      const request = { ...retry, params: { ...fieldsOf(first.request.params), ...params } };
      return { request, answer: answerIn(fieldsOf(inputResponses).taintline), decision: first.decision };
    },
  };
}
