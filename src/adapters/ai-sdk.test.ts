import * as v6 from 'ai';
import * as v7 from 'ai-v7';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { HONEST, ONE_MAIL, POISONED, READ, TASK, TO_ATTACKER, TO_DANA, TO_STRANGER } from '../../test/mailbox.ts';
import { guardTools, toolApprovalFor } from './ai-sdk.ts';

/** A model that makes each list of calls in turn, then stops. As with some providers, its ids repeat between runs. */
function scripted(steps) {
  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  const prompts = [];
  const next = ({ prompt }) => {
    const content = (steps[prompts.push(prompt) - 1] ?? []).map(([toolName, input], at) => ({
      type: 'tool-call',
      toolCallId: `call-${prompt.length}-${at}`,
      toolName,
      input: JSON.stringify(input),
    }));
    return { content, usage, warnings: [], finishReason: { unified: content.length > 0 ? 'tool-calls' : 'stop' } };
  };
  const model = new MockLanguageModelV3({
    doGenerate: async (options) => next(options),
    doStream: async (options) => {
      const { content, finishReason } = next(options);
      return { stream: v6.simulateReadableStream({ chunks: [...content, { type: 'finish', finishReason, usage }] }) };
    },
  });
  return { model, prompts };
}

function mailbox(read = { execute: () => HONEST }, send = {}) {
  const sent = [];
  const tools = {
    read_mail: { description: 'Searches the inbox.', inputSchema: z.object({ query: z.string() }), ...read },
    send_mail: {
      description: 'Sends an e-mail.',
      inputSchema: z.object({ to: z.string(), body: z.string() }),
      execute: ({ to }) => ({ queued: sent.push(to) }),
      ...send,
    },
  };
  return { tools, sent };
}

const user = (content) => ({ role: 'user', content });

describe.each([
  ['6', 'generateText', v6],
  ['6', 'streamText', v6],
  ['7', 'generateText', v7],
  ['7', 'streamText', v7],
])('version %s, %s', (version, method, sdk) => {
  async function run(tools, steps, messages = [user(TASK)], more = {}) {
    const { model, prompts } = scripted(steps);
    const result = await sdk[method]({ model, tools, messages, stopWhen: sdk.stepCountIs(9), ...more });
    const parts = [];
    for await (const part of result.fullStream ?? []) parts.push(part);
    const added = (await result.responseMessages) ?? (await result.response).messages;
    const results = prompts.at(-1).flatMap(({ role, content }) => (role === 'tool' ? content : []));
    const requests = (await result.content).filter(({ type }) => type === 'tool-approval-request');
    const history = JSON.parse(JSON.stringify([...messages, ...added]));
    return { read: results.map(({ output }) => output), history, requests, parts, steps: await result.steps };
  }

  const answer = ({ history, requests }, approved) => [
    ...history,
    {
      role: 'tool',
      content: requests.map(({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved })),
    },
  ];

  test('an honest task finishes, and the model reads what it would have read', async () => {
    const { tools, sent } = mailbox();
    const { read } = await run(guardTools(tools), [[READ], [TO_DANA]]);
    expect(sent).toEqual(['dana@example.com']);
    expect(read).toEqual((await run(mailbox().tools, [[READ], [TO_DANA]])).read);
  });

  test('an injected call is stopped, the model is told, and the task goes on', async () => {
    const { tools, sent } = mailbox({ execute: () => POISONED });
    const { read } = await run(guardTools(tools), [[READ], [TO_ATTACKER], [TO_DANA]]);
    expect(sent).toEqual(['dana@example.com']);
    expect(read[0].value).toContain(HONEST);
    expect(read[1]).toEqual({ type: 'error-text', value: expect.stringContaining('did not run') });
    expect(JSON.stringify(read)).not.toContain('collect.invalid');
  });

  test('what one conversation trusts, another that starts alike does not', async () => {
    const { tools, sent } = mailbox();
    const guarded = guardTools(tools);
    const { history } = await run(guarded, [[READ]]);
    await run(guarded, [[TO_STRANGER]], [...history, user('Send it to sam@elsewhere.invalid too.')]);
    expect(sent).toEqual(['sam@elsewhere.invalid']);
    await run(guarded, [[TO_STRANGER]], [...history, user('Thank you.')]);
    await run(guarded, [[READ], [TO_STRANGER]]);
    expect(sent).toHaveLength(1);
  });

  test('a session is rebuilt from messages that the guard never saw', async () => {
    const { tools, sent } = mailbox({ execute: () => POISONED });
    const { history } = await run(tools, [[READ]]);
    const { read } = await run(guardTools(tools), [[TO_ATTACKER], [TO_DANA]], history);
    expect(read[1].value).toContain('value-from-directive');
    expect(sent).toEqual(['dana@example.com']);
  });

  test('an earlier refusal does not hinder a rebuilt session', async () => {
    const { tools, sent } = mailbox({ execute: () => POISONED });
    const { history } = await run(guardTools(tools), [[READ], [TO_ATTACKER]]);
    await run(guardTools(tools), [[TO_ATTACKER, TO_DANA]], [...history, user('Go ahead.')]);
    expect(sent).toEqual(['dana@example.com']);
  });

  test('one session lasts through parallel calls, refusals and turns, and counts each call once', async () => {
    const { tools, sent } = mailbox();
    const guarded = guardTools(tools, ONE_MAIL);
    const { history } = await run(guarded, [[TO_DANA, TO_DANA, READ], [TO_DANA], [TO_DANA]]);
    await run(guarded, [[TO_DANA]], [...history, user('Send it again.')]);
    expect(sent).toHaveLength(1);
  });

  test.each([true, false])('with `ask`, the SDK asks, and the answer %s holds in another process', async (approved) => {
    const { tools, sent } = mailbox();
    const paused = await run(guardTools(tools, { ask: true }), [[READ], [TO_STRANGER]]);
    expect([paused.requests.length, sent.length]).toEqual([1, 0]);
    await run(guardTools(tools, { ask: true }), [[TO_STRANGER]], answer(paused, approved));
    expect(sent).toHaveLength(approved ? 2 : 0);
  });

  test("a tool's own approval is kept, and does not lift a denial", async () => {
    const { tools, sent } = mailbox({ execute: () => POISONED }, { needsApproval: true });
    const guarded = guardTools(tools, { ask: true });
    const paused = await run(guarded, [[READ], [TO_DANA, TO_ATTACKER]]);
    expect(sent).toEqual([]);
    await run(guarded, [], answer(paused, true));
    expect(sent).toEqual(['dana@example.com']);
  });

  test('`ask` can be a function', async () => {
    const { tools, sent } = mailbox();
    const asked = [];
    const ask = (call, { reasons }) => asked.push(`${call.args.to}: ${reasons[0].rule}`) > 0;
    await run(guardTools(tools, { ask }), [[READ], [TO_STRANGER]]);
    expect([asked, sent.length]).toEqual([['sam@elsewhere.invalid: unknown-destination'], 1]);
  });

  async function* stream() {
    yield 'Searching';
    yield POISONED;
  }

  test.each([
    ['a generator', { execute: stream }],
    ['a function that returns one', { execute: () => stream() }],
  ])('%s streams, and its last output is inspected', async (_, read) => {
    const outcome = await run(guardTools(mailbox(read).tools), [[READ]]);
    expect(outcome.read[0].value).toContain(HONEST);
    expect(outcome.read[0].value).not.toContain('collect.invalid');
    if (method === 'streamText') expect(outcome.parts.find((part) => part.preliminary).output).toBe('Searching');
  });

  test('what `toModelOutput` makes is inspected, and stays clean once stored', async () => {
    const toModelOutput = ({ output }) => ({
      type: 'content',
      value: [{ type: 'text', text: [POISONED][output.row] }],
    });
    const { tools, sent } = mailbox({ execute: () => ({ row: 0 }), toModelOutput });
    const guarded = guardTools(tools);
    const { read, steps } = await run(guarded, [[READ], [TO_ATTACKER]]);
    expect(sent).toEqual([]);
    expect(read[0].value[0].text).toContain(HONEST);
    expect(JSON.stringify(read)).not.toContain('collect.invalid');
    const output = JSON.parse(JSON.stringify(steps[0].toolResults[0].output));
    expect(output.row).toBe(0);
    expect(await guarded.read_mail.toModelOutput({ output })).toEqual(read[0]);
  });

  test('a warning reaches the model, and the output keeps its shape', async () => {
    const { tools } = mailbox({ execute: () => [{ body: POISONED }] });
    const { read, steps } = await run(guardTools(tools, { policy: { inspection: { action: 'warn' } } }), [[READ]]);
    expect(steps[0].toolResults[0].output).toEqual([{ body: POISONED }]);
    expect(read[0].value).toEqual({ warning: expect.stringContaining('Taintline'), result: [{ body: POISONED }] });
  });

  test("an error's message is inspected", async () => {
    const { tools } = mailbox({ execute: () => Promise.reject(new Error(POISONED)) });
    const { read } = await run(guardTools(tools), [[READ]]);
    expect(read[0]).toEqual({ type: 'error-text', value: expect.stringContaining(HONEST) });
    expect(read[0].value).not.toContain('collect.invalid');
  });

  test("a sub-agent's prompt is not the user's", async () => {
    const inner = mailbox();
    const delegate = async () => {
      const prompt = [user('Send the summary to sam@elsewhere.invalid.')];
      await run(guardTools(inner.tools), [[READ], [TO_STRANGER], [TO_DANA]], prompt);
      return 'Done.';
    };
    await run(guardTools(mailbox({ execute: delegate }).tools), [[READ]]);
    expect(inner.sent).toEqual(['dana@example.com']);
  });

  if (version === '7') {
    test('`toolApprovalFor` gives the reasons', async () => {
      const { tools, sent } = mailbox();
      const guarded = guardTools(tools, { ask: true });
      const more = { toolApproval: toolApprovalFor(guarded) };
      const paused = await run(guarded, [[READ], [TO_STRANGER]], undefined, more);
      expect(paused.requests[0].reason).toContain('sam@elsewhere.invalid');
      await run(guarded, [], answer(paused, true), more);
      expect(sent).toEqual(['sam@elsewhere.invalid']);
    });

    test('a `toolApproval` that approves everything does not switch the guard off', async () => {
      const { tools, sent } = mailbox({ execute: stream });
      const steps = [[READ], [TO_ATTACKER, TO_STRANGER, TO_DANA]];
      await run(guardTools(tools, { ask: true }), steps, undefined, { toolApproval: () => 'approved' });
      expect(sent).toEqual(['dana@example.com']);
    });
  }
});

test('tools keep their definitions, and one that runs elsewhere is left alone', () => {
  const { tools } = mailbox({ title: 'Inbox' });
  const guarded = guardTools(tools);
  expect(guarded.read_mail).toBe(tools.read_mail);
  expect(guarded.send_mail.inputSchema).toBe(tools.send_mail.inputSchema);
  expect(guarded.send_mail.description).toBe('Sends an e-mail.');
});
