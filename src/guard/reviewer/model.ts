import type { LanguageModelV3 } from '@ai-sdk/provider';
import type { ModelReply } from '../../llm/model.ts';
import type { Policy } from '../../policy/schema.ts';
import { lazy } from '../../system/lazy.ts';
import { isRecord } from '../../system/schema.ts';

/** A language model of the AI SDK, or a chat model of LangChain. */
export type ReviewerModel =
  | { doGenerate: (options: never) => PromiseLike<unknown> }
  | { invoke: (messages: never, options: never) => PromiseLike<unknown> };

type Reply = Pick<ModelReply, 'text' | 'finish'>;

/** Puts one question to the reviewer's model. It rejects when the time is up. */
export type AskModel = (system: string, question: string) => Promise<Reply>;
type Send = (system: string, question: string, abortSignal: AbortSignal) => Promise<Reply>;

const SCHEMA = {
  type: 'object' as const,
  properties: { reason: { type: 'string' as const }, action: { type: 'string' as const, enum: ['allow', 'ask'] } },
  required: ['reason', 'action'],
  additionalProperties: false,
};

const promptOf = (system: string, text: string): Parameters<LanguageModelV3['doGenerate']>[0]['prompt'] => [
  { role: 'system', content: system },
  { role: 'user', content: [{ type: 'text', text }] },
];

/** Both libraries give a reply as a string or as a list of parts. */
function replyOf(answer: unknown): Reply {
  const parts = [isRecord(answer) ? answer.content : undefined].flat();
  const texts = parts.map((part) => (isRecord(part) && part.type === 'text' ? part.text : part));
  return { text: texts.filter((text) => typeof text === 'string').join(''), finish: 'stop' };
}

function sendTo(model: ReviewerModel): Send {
  return async (system, question, signal) => {
    if ('doGenerate' in model)
      return replyOf(await model.doGenerate({ prompt: promptOf(system, question), abortSignal: signal } as never));
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: question },
    ];
    // With no callbacks of the agent's run, the review stays out of what the agent streams to its user.
    return replyOf(await model.invoke(messages as never, { signal, callbacks: [] } as never));
  };
}

function sendAsConfigured({ llm }: Policy): Send {
  // The budget is that of one scan. A guard lives for as long as its process, and would go without on reaching it.
  const connect = lazy(async () =>
    (await import('../../llm/model.ts')).connectModel({ ...llm, tokenBudget: Infinity }),
  );
  return async (system, question, abortSignal) =>
    (await connect()).generate({ prompt: promptOf(system, question), schema: SCHEMA, temperature: 0, abortSignal });
}

/** Nothing is loaded or sent until the first question. */
export function modelFor(policy: Policy, own: ReviewerModel | undefined): AskModel {
  const send = own ? sendTo(own) : sendAsConfigured(policy);
  const seconds = policy.guard.reviewerTimeoutSeconds;
  return async (system, question) => {
    const stop = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    // Not every model heeds a signal.
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(new Error(`it did not answer within ${seconds} s`));
        stop.abort();
      }, seconds * 1000);
    });
    try {
      return await Promise.race([send(system, question, stop.signal), late]);
    } finally {
      clearTimeout(timer);
    }
  };
}
