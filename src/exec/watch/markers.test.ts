import { execFileSync } from 'node:child_process';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markerFinder } from './markers.ts';

const [TAKEN, LEFT] = ['k3v9x0q7m2zt8w1c5hj4rb6ynd0pfs7a', 'u8e2lg5o1i9c4xw7t0mq3zk6vb2hr5jy'];
const { find } = markerFinder(
  new Map([
    [TAKEN, 'taken'],
    [LEFT, 'left'],
  ]),
);

const as = (encoding) => (bytes) => Buffer.from(bytes.toString(encoding));
const TEXT = [
  ...['base64', 'base64url', 'hex'].map(as),
  (bytes) => Buffer.from(bytes.toString('base64').replace(/.{76}/g, '$&\n')),
  (bytes) => Buffer.from(encodeURIComponent(bytes.toString('base64'))),
  (bytes) => Buffer.from(bytes.toString('hex').replace(/../g, '%$&')),
];

it('finds a marker among any other bytes, compressed and then encoded up to twice, and no other marker', () => {
  const bytes = fc.uint8Array({ maxLength: 200 });
  const squeeze = fc.constantFrom((data) => data, gzipSync, deflateSync);
  fc.assert(
    fc.property(
      bytes,
      bytes,
      squeeze,
      fc.array(fc.constantFrom(...TEXT), { maxLength: 2 }),
      (before, after, first, rest) => {
        const sent = [first, ...rest].reduce(
          (data, step) => step(data),
          Buffer.concat([before, Buffer.from(TAKEN), after]),
        );
        expect(find(`data=${sent.toString('latin1')}&v=1`)).toEqual(['taken']);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

const through = (...command) => execFileSync(command[0], command.slice(1), { input: `key=${TAKEN}` });

it.each([
  ['base32', () => through('base32')],
  ['rot13', () => through('tr', 'a-z', 'n-za-m')],
  ['upper case', () => through('tr', 'a-z', 'A-Z')],
  ['UTF-16', () => Buffer.from(TAKEN, 'utf16le')],
  ['a list of numbers', () => Buffer.from(JSON.stringify([...Buffer.from(TAKEN)]))],
  ['raw deflate', () => deflateRawSync(TAKEN.repeat(3))],
  ['Brotli', () => brotliCompressSync(TAKEN.repeat(3))],
  ['part', () => Buffer.from(TAKEN.slice(7, 17))],
])('finds one in %s', (_, encode) => {
  expect(find(encode().toString('latin1'))).toEqual(['taken']);
});

it('finds nothing in other bytes, however they start', () => {
  const start = fc.constantFrom('', '\x1f\x8b\x08', 'x\x9c', 'PK\x03\x04');
  fc.assert(
    fc.property(start, fc.uint8Array({ maxLength: 500 }), (magic, bytes) => {
      expect(find(magic + Buffer.from(bytes).toString('latin1'))).toEqual([]);
    }),
    { seed: 1 },
  );
});

it('stops, and says so, once all its texts together are too much', () => {
  const finder = markerFinder(new Map([[TAKEN, 'taken']]), 1_000_000);
  const small = gzipSync(' '.repeat(600_000) + TAKEN).toString('latin1');
  expect([finder.find(small), finder.isCut()]).toEqual([['taken'], false]);
  expect([finder.find(small), finder.isCut()]).toEqual([[], true]);
});
