import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pycOf } from '../rules/code/samples.ts';
import { MarshalError, readCode } from './marshal.ts';

const LAYOUT = { integers: 5, before: 5, after: 2 };
const BODY = Buffer.from(pycOf({ names: ['os', 'system'], strings: ['ls'] }).subarray(16));

it('reads names and constants', () => {
  expect(readCode(BODY, LAYOUT)).toEqual({ names: new Set(['os', 'system']), strings: new Set(['ls']) });
});

it('refuses a file that is cut short anywhere', () => {
  const property = fc.property(fc.nat(BODY.length - 1), (length) => {
    expect(() => readCode(BODY.subarray(0, length), LAYOUT)).toThrow(MarshalError);
  });
  fc.assert(property, { seed: 1 });
});

it('refuses endless nesting', () => {
  const nested = Buffer.concat([BODY.subarray(0, 21), Buffer.from(')\x01'.repeat(50_000))]);
  expect(() => readCode(nested, LAYOUT)).toThrow('nested too deeply');
});
