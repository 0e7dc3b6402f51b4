import type { Redirection } from 'unbash';
import { concat, EMPTY, literal, unknown } from '../values.ts';
import type { Location, Value } from '../vocabulary.ts';
import { changed, type Context, inSubshell, locate, type Stream } from './context.ts';
import { expandParts, expandText, written } from './words.ts';

type Streams = Map<number, Stream>;

/** Opens what a command's redirections name, left to right. */
function openStreams(redirects: readonly Redirection[], context: Context): Streams {
  const streams: Streams = new Map();
  for (const redirect of redirects) {
    const reads = redirect.operator.startsWith('<');
    const number = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : reads ? 0 : 1;
    const stream = open(redirect, streams, context);
    const replaced = streams.get(number);
    // A file that a later redirection replaces, or that only gets errors, is emptied all the same.
    const unused = number >= 2 && !reads ? stream : number === 1 ? replaced : undefined;
    if (unused?.kind === 'file' && redirect.operator !== '>&') send(unused, EMPTY, locate(context, redirect), context);
    streams.set(number, stream);
  }
  return streams;
}

function open(redirect: Redirection, streams: Streams, context: Context): Stream {
  if (redirect.type === 'HereDoc') {
    const { parts, text } = redirect.body;
    const body = redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, '$1');
    const value = parts ? expandParts(parts, context) : written(body, context);
    return {
      kind: 'data',
      value: redirect.operator === '<<-' ? { ...value, text: value.text.replace(/^\t+/gm, '') } : value,
    };
  }
  if (!redirect.target) return { kind: 'closed' };
  const [part] = redirect.target.parts ?? [];
  if (part?.type === 'ProcessSubstitution' && part.operator === '>' && part.script)
    return { kind: 'process', script: part.script };
  const path = expandText(redirect.target, context);
  if (redirect.type === 'HereString') return { kind: 'data', value: concat([path, literal('\n')]) };
  if (redirect.operator.endsWith('&') && /^(?:\d+|-)$/.test(path.text)) {
    return streams.get(Number(path.text)) ?? context.descriptors.get(Number(path.text)) ?? { kind: 'output' };
  }
  const [, host, port] = /^\/dev\/(?:tcp|udp)\/([^/]+)\/(.+)/.exec(path.text) ?? [];
  if (host) {
    const at = locate(context, redirect);
    return {
      kind: 'socket',
      connection: context.machine.add({
        kind: 'connect',
        at,
        target: `${host}:${port ?? ''}`,
        from: path.from,
        socket: true,
      }),
    };
  }
  if (path.text === '/dev/null') return { kind: 'closed' };
  if (/^\/dev\/(?:stdout|stderr|tty)$/.test(path.text)) return { kind: 'output' };
  return { kind: 'file', path, append: redirect.operator.endsWith('>>') };
}

function receive(stream: Stream | undefined, at: Location, context: Context): Value | undefined {
  if (stream?.kind === 'data') return stream.value;
  if (stream?.kind === 'socket') return unknown(stream.connection);
  if (stream?.kind === 'file') return context.machine.read(stream.path, at);
  return stream?.kind === 'closed' ? EMPTY : context.input;
}

function send(stream: Stream | undefined, value: Value, at: Location, context: Context): Value {
  if (!stream || stream.kind === 'output') return value;
  if (stream.kind === 'process')
    return inSubshell(context, (inner) => context.script(stream.script, changed(inner, { input: value })));
  if (stream.kind === 'file') context.machine.write(stream.path, value, at, stream.append);
  if (stream.kind === 'socket')
    context.machine.add({ kind: 'connect', at, target: stream.connection.target, from: value.from, socket: true });
  return EMPTY;
}

/** Runs `step` with its input and output redirected, and returns what is still printed. */
export function redirected(
  redirects: readonly Redirection[],
  at: Location,
  context: Context,
  step: (inner: Context) => Value,
): Value {
  if (redirects.length === 0 && context.descriptors.size === 0) return step(context);
  const streams = openStreams(redirects, context);
  const lasting = (number: number): Stream | undefined => {
    const stream = context.descriptors.get(number);
    return stream?.kind === 'socket' ? stream : undefined;
  };
  const input = receive(streams.get(0) ?? (context.input ? undefined : lasting(0)), at, context);
  return send(streams.get(1) ?? lasting(1), step(changed(context, { input })), at, context);
}

/** `exec` with only redirections: they last for the rest of the script. */
export function redirectForGood(redirects: readonly Redirection[], at: Location, context: Context): void {
  for (const [number, stream] of openStreams(redirects, context)) {
    if (number === 1 && stream.kind === 'file') send(stream, EMPTY, at, context);
    context.descriptors.set(number, stream);
  }
}
