import { once } from 'node:events';
import { createServer as createWebServer, request } from 'node:http';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { listening } from '../../../test/sandbox.ts';
import { destinationOf } from './destination.ts';
import { createProxy } from './proxy.ts';

const echoServer = () =>
  listening(
    createWebServer(async (sent, reply) =>
      reply.end(`${sent.method} ${sent.headers.host}${sent.url} ${await text(sent)}`),
    ),
  );

async function proxyFor(hosts, resolve = async () => ['127.0.0.1']) {
  const proxy = createProxy(hosts, resolve);
  const listener = createServer();
  proxy.serve(listener);
  onTestFinished(proxy.close);
  const port = await listening(listener);
  const post = async (path, headers) => {
    const [answer] = await once(
      request({ host: '127.0.0.1', port, path, headers, method: 'POST' }).end('body'),
      'response',
    );
    return `${answer.statusCode} ${await text(answer)}`.trim();
  };
  return { proxy, post, raw: (bytes) => text(connect(port, '127.0.0.1').end(bytes)) };
}

describe('the proxy', () => {
  it('forwards to a granted name at a granted address, under that name alone', async () => {
    const port = await echoServer();
    const { post } = await proxyFor([`api.example.com:${port}`, '127.0.0.1']);
    const answer = await post(`http://API.example.com:${port}/a?b`, { host: 'other.example.com' });
    expect(answer).toBe(`200 POST api.example.com:${port}/a?b body`);
  });

  it('tunnels in both directions', async () => {
    const port = await listening(createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));
    const { raw } = await proxyFor([`*.example.com:${port}`, '127.0.0.1']);
    expect(await raw(`CONNECT api.example.com:${port} HTTP/1.1\r\n\r\nping`)).toMatch(/^HTTP\/1.1 200 .*\r\n\r\nping$/);
  });

  it('refuses a granted name that resolves to a private address, and says what to grant', async () => {
    const port = await echoServer();
    const { post, raw, proxy } = await proxyFor([`api.example.com:${port}`]);
    expect(await post(`http://api.example.com:${port}/`)).toMatch(/^403 .*private address 127.0.0.1/);
    expect(await raw(`CONNECT api.example.com:${port} HTTP/1.1\r\n\r\n`)).toMatch(/^HTTP\/1.1 403/);
    expect([...proxy.refusals.keys()]).toEqual([`127.0.0.1:${port}`]);
  });

  it('does not even look up a name that is not granted', async () => {
    const [port, resolve] = [await echoServer(), vi.fn(async () => ['127.0.0.1'])];
    const { post } = await proxyFor([`example.com:${port}`, `*.api.example.com:${port}`, '127.0.0.1'], resolve);
    for (const host of [
      'data.example.com',
      'xapi.example.com',
      'example.com.invalid',
      'example.com@other.invalid',
      '127.0.0.1',
    ]) {
      expect(await post(`http://${host}:${port}/`)).toMatch(/^403/);
    }
    expect(resolve).not.toHaveBeenCalled();
  });

  it('survives nonsense, a failed lookup and a server that hangs up', async () => {
    const port = await listening(createServer((socket) => socket.destroy()));
    const { post, raw } = await proxyFor([`127.0.0.1:${port}`, 'gone.invalid'], () =>
      Promise.reject(new Error('no such name')),
    );
    expect(await raw('\0\0\0\r\n\r\n')).toMatch(/^HTTP\/1.1 400/);
    expect(await raw('CONNECT [ HTTP/1.1\r\n\r\n')).toMatch(/^HTTP\/1.1 (?:400|502)/);
    expect(await post('http://gone.invalid/')).toBe('502 taintline: no such name');
    expect(await post(`http://127.0.0.1:${port}/`)).toMatch(/^502/);
  });
});

describe('a destination, which is only decided on here', () => {
  const decide = (addresses, port = 443) =>
    destinationOf('api.example.com', port, ['api.example.com'], async () => addresses);

  it.each([
    '0.0.0.0',
    '10.1.2.3',
    '172.20.0.1',
    '192.168.0.9',
    '169.254.0.9',
    '100.64.0.1',
    '::1',
    '::',
    '::ffff:10.0.0.1',
    '::ffff:7f00:1',
    'fd00::1',
    'fe80::1',
    '64:ff9b::a00:1',
  ])('is refused at %s', async (address) => expect(await decide([address])).toHaveProperty('refusal'));

  it('keeps only the public addresses of a name that has both', async () => {
    expect(await decide(['10.0.0.1', '203.0.113.7', '2001:db8::7'])).toEqual({
      addresses: ['203.0.113.7', '2001:db8::7'],
    });
  });

  it('needs its port granted, unless that is a web port', async () => {
    expect(await decide(['203.0.113.7'], 22)).toMatchObject({ needs: 'api.example.com:22' });
  });
});
