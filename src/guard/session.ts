import { afterCall } from './after-call.ts';
import { checkAnswer } from './answer.ts';
import { grant } from './grants/approval.ts';
import { approvalFor, beforeCall } from './before-call.ts';
import type { Context } from './context.ts';
import { flush, report } from './events.ts';
import { learnMessage } from './grants/request.ts';
import { noteMessage } from './reviewer/history.ts';
import { saveState } from './saved.ts';
import { readArguments } from './tools/arguments.ts';
import { classify } from './tools/classify.ts';
import type { InspectedResult, Session } from './types.ts';

/** Frameworks pass a message as a string or as a list of parts. */
export function textOf(message: unknown): string {
  if (typeof message === 'string') return message;
  return readArguments(message).all.map(({ text }) => text).join('\n'); // prettier-ignore
}

/** `opening` is the first message. An untrusted user's must be inspected before anything else is judged. */
export function openSession(context: Context, opening?: string): Session {
  const { state, policy } = context;
  const hear = (text: string): Promise<InspectedResult> =>
    afterCall(context, { tool: 'user', kind: 'read', source: 'user', result: text });
  const trust = (text: string): void => {
    learnMessage(state, text);
    if (context.review) noteMessage(state, text);
  };
  let pending = opening && state.untrustedUser ? hear(opening).finally(() => (pending = undefined)) : undefined;
  if (opening && !state.untrustedUser) trust(textOf(opening));
  const session: Session = {
    id: state.id,
    get revision() {
      return state.revision;
    },
    async beforeCall(call) {
      await pending;
      return beforeCall(context, call);
    },
    afterCall: (call) => afterCall(context, call),
    async checkAnswer(text) {
      await pending;
      const answer = checkAnswer(state, textOf(text), policy.guard.trust);
      await Promise.all(answer.findings.map((finding) => report(context, { type: 'answer', ...finding })));
      return answer;
    },
    async addUserMessage(text) {
      if (state.untrustedUser) return hear(text);
      trust(textOf(text));
      state.revision++;
      const source = { kind: 'user', tool: 'user', time: new Date().toISOString(), mayInstruct: true } as const;
      return { content: text, risk: 'none', findings: [], source };
    },
    addTools(tools) {
      for (const tool of tools) state.tools.set(tool.name, classify(tool));
      state.revision++;
    },
    async approve(call) {
      session.grant(await approvalFor(context, call));
      await report(context, { type: 'approval', tool: call.tool });
    },
    grant(approval, { standing = false } = {}) {
      grant(state.memory, approval);
      state.missedResult &&= standing || approval.length === 0;
      state.revision++;
    },
    missedResult() {
      state.missedResult = true;
      state.revision++;
    },
    flush,
    save: () => saveState(pending ? { ...state, missedResult: true } : state),
  };
  return session;
}
