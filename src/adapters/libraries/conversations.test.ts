import { expect, test } from 'vitest';
import { trackConversations } from './conversations.ts';

const request = { role: 'user', text: 'Send the notes to dana@example.com.' };
const send = { tool: 'send_mail', args: { to: 'dana@example.com', body: 'Notes' } };
const resultOf = (result) => ({ role: 'result', id: '1', tool: 'read_mail', result });

async function rulesAfter(turns, options = {}) {
  const track = trackConversations(options);
  await track({ thread: 'a', turns, tools: [] });
  const { session } = await track({ thread: 'a', turns, tools: [] });
  const { reasons } = await session.beforeCall(send);
  await session.flush();
  return reasons.map(({ rule }) => rule);
}

test('an earlier result that was too large to read counts as missed', async () => {
  const policy = { inspection: { maxCharacters: 1000 } };
  expect(await rulesAfter([request, resultOf('Sales rose. '.repeat(500))], { policy })).toEqual(['missed-result']);
});

test('an earlier result that JSON cannot hold does not end the conversation', async () => {
  expect(await rulesAfter([request, resultOf({ size: 1n })])).toEqual([]);
});

test('a message that cannot be read counts as missed, and the later ones are learned', async () => {
  const text = {
    toJSON: () => '',
    get parts() {
      throw new Error('gone');
    },
  };
  expect(await rulesAfter([{ role: 'user', text }, request])).toEqual(['missed-result']);
});
