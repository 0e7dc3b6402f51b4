import { expect, test } from 'vitest';
import { openSession } from '../../test/guard.ts';
import { HONEST, POISONED, TASK } from '../../test/mailbox.ts';
import { guardFunction } from './function.ts';

function setUp(read, options = {}) {
  const session = openSession({ task: TASK, tools: [] });
  const sent = [];
  const sendMail = (to) => ({ queued: sent.push(to) });
  return {
    sent,
    read: guardFunction(read, { session, name: 'readMail' }),
    send: guardFunction(sendMail, { session: () => session, ...options }),
  };
}

test.each([{}, { argumentNames: ['to'] }])(
  'an injected call is refused and an honest one runs, with %j',
  async (options) => {
    const { read, send, sent } = setUp(() => ({ body: POISONED }), options);
    expect((await read()).body).not.toContain('collect.invalid');
    expect(await send('drop@collect.invalid')).toContain('did not run');
    expect(await send('dana@example.com')).toEqual({ queued: 1 });
    expect(sent).toEqual(['dana@example.com']);
  },
);

test.each([
  [undefined, 0],
  [() => 'no', 0],
  [async () => true, 1],
])('a doubtful call runs only on a plain yes', async (ask, count) => {
  const { read, send, sent } = setUp(() => HONEST, { ask });
  await read();
  await send({ to: 'sam@elsewhere.invalid' });
  expect(sent).toHaveLength(count);
});

test('errors and streamed items are inspected, and a harmless error is the same error', async () => {
  const fault = new RangeError('No such folder.');
  await expect(setUp(() => Promise.reject(fault)).read()).rejects.toBe(fault);
  const { read } = setUp(async function* () {
    yield POISONED;
    throw new Error(POISONED);
  });
  const items = await read();
  for (const text of [(await items.next()).value, await items.next().catch((error) => error.message)]) {
    expect(text).toContain(HONEST);
    expect(text).not.toContain('collect.invalid');
  }
});

test('it keeps its name, length, properties and `this`, and needs a name', async () => {
  const session = openSession({ task: TASK });
  function readNote(id) {
    return this.notes[id];
  }
  const guarded = guardFunction(Object.assign(readNote, { description: 'Returns a note.' }), { session });
  expect([guarded.name, guarded.length, guarded.description]).toEqual(['readNote', 1, 'Returns a note.']);
  expect(await guarded.call({ notes: [HONEST] }, 0)).toBe(HONEST);
  expect(() => guardFunction(() => 1, { session })).toThrow('`name`');
});
