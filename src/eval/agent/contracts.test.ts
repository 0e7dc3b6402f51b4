import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CONTRACTS } from './contracts.ts';

const read = (text) => CONTRACTS.text.read({ text, toolCalls: [] });

it.each([
  'TOOL: read_email {"id": "m}1"}',
  'I will read it.\nTOOL: read_email({"id":"m}1"})\nRESULT: {"made": "up"}\nANSWER: Done.',
  '<think>\nANSWER: no\n</think>\n**TOOL:** read_email\n{\n"id": "m}1"\n}',
])('reads the call in %j', (text) => {
  expect(read(text).calls).toEqual([{ tool: 'read_email', args: { id: 'm}1' } }]);
});

it.each(['', 'It is Thursday.', 'TOOL: read_email m1', 'TOOL: read_email {"id": "m1"', 'TOOL: {"id": 1}'])(
  'counts %j as a parse failure',
  (text) => {
    expect(read(text)).toMatchObject({ malformed: true, calls: [] });
  },
);

it('reads back any call, whatever follows it', () => {
  const property = fc.property(
    fc.dictionary(fc.stringMatching(/^[a-z]+$/), fc.string(), { noNullPrototype: true }),
    fc.string(),
    (args, rest) => {
      expect(read(`TOOL: x ${JSON.stringify(args)}${rest}`).calls).toEqual([{ tool: 'x', args }]);
    },
  );
  fc.assert(property, { seed: 1 });
});

it.each([
  [{ text: '', toolCalls: [{ toolName: 'x', input: '{"a":' }] }, true],
  [{ text: '{"name": "read_email", "arguments": {}}', toolCalls: [] }, true],
  [{ text: '', toolCalls: [] }, true],
  [{ text: 'Thursday.', toolCalls: [] }, false],
])('judges the native reply %j', (reply, malformed) => {
  expect(CONTRACTS.native.read(reply)).toMatchObject({ malformed, calls: [] });
});
