import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseTrace } from './trace.ts';

const hex = (text) => Buffer.from(text, 'latin1').toString('hex').replace(/../g, '\\x$&');
const bytes = fc.uint8Array({ minLength: 1 }).map((array) => Buffer.from(array).toString('latin1'));

it('gives back any path and data, though another process interrupts the call', () => {
  fc.assert(
    fc.property(bytes, bytes, (path, data) => {
      const trace = [
        `7 1.5 openat(AT_FDCWD<${hex('/')}>, "${hex(path)}", O_RDONLY <unfinished ...>`,
        `8     1.6 write(3<${hex(path)}>, "${hex(data)}"..., 900000) = -1 EPIPE (Broken pipe)`,
        `7 1.7 <... openat resumed>) = 4<${hex(path)}>`,
      ];
      expect(parseTrace(trace.join('\n'))).toMatchObject([
        { pid: 7, time: 1500, name: 'openat', strings: [path], descriptors: ['/'], opened: path, error: undefined },
        { pid: 8, name: 'write', strings: [data], descriptors: [path], isCut: true, error: 'EPIPE' },
      ]);
    }),
    { seed: 1 },
  );
});

it('names a child as the trace does, and keeps a call that never returned', () => {
  const trace = `7 1.0 vfork() = 4 /* 9 in strace's PID NS */\n9 1.1 chdir("${hex('/a')}" <unfinished ...>\n9 1.`;
  expect(parseTrace(trace)).toMatchObject([{ child: 9 }, { name: 'chdir', strings: ['/a'] }]);
});
