import { secretKind } from '../credentials.ts';
import { concat, derived, EMPTY, isKnown, literal, originsOf, unknown, UNKNOWN, withText } from '../values.ts';
import { widened } from '../widening.ts';
import { type Analysis, HOLE, type Language, type Location, type Value } from '../vocabulary.ts';

/** A value, with what it stands for if it is a handle. */
export interface Operand extends Value {
  /** Where what is given to it is sent. */
  peer?: { address: string; socket: boolean };
  /** The file that it writes to. */
  file?: Value;
  /** The members of a list, or the words of a command that is being built. */
  items?: readonly Operand[];
  /** The part of `from` that stands under a name such as `Authorization`. */
  login?: Value['from'];
}

export interface Call {
  analysis: Analysis;
  language: Language;
  at: Location;
  /** In lower case, with dots between its parts and no underscores: `net.http.postform`. */
  name: string;
  receiver?: Operand;
  args: readonly Operand[];
  printed: Value[];
}

/** Returns nothing where the call is not what its name suggested. */
type Behaviour = (call: Call) => Operand | undefined;

export const ADDRESS = /^(?:https?|wss?|s?ftp|smtps?|tcp|udp|tls|ssl):\/\/\S+$/i;
const HOST = /^(?:[\w-]+\.)+[a-z\d]+(?::\S+)?$/i;
export const LOGIN = /auth|bearer|headers?$|^x-|^userpwd$/i;

const operandsOf = ({ receiver, args }: Call): Operand[] => (receiver ? [receiver, ...args] : [...args]);
const flat = (operands: readonly Operand[]): Operand[] => operands.flatMap((one) => one.items ?? one);

/** Something made of the operands in a way that is not followed. It keeps the first text and handle among them. */
export function merged(operands: readonly Operand[]): Operand {
  const [only] = operands;
  if (only && operands.length === 1) return only;
  return {
    text: (operands.find(({ text }) => ADDRESS.test(text)) ?? operands.find(({ text }) => text !== HOLE))?.text ?? HOLE,
    from: originsOf(operands),
    peer: operands.find(({ peer }) => peer)?.peer,
    file: operands.find(({ file }) => file)?.file,
    login: originsOf(operands.map(({ login = [] }) => ({ text: HOLE, from: login }))),
  };
}

function connect(call: Call, peer: NonNullable<Operand['peer']>, logsIn = false): Operand {
  const operands = operandsOf(call);
  const { from, login = [] } = merged(operands);
  const isLogin =
    logsIn || LOGIN.test(call.name) || call.args.some(({ text }) => LOGIN.test(text.split(':', 1)[0] ?? ''));
  const auth = isLogin ? from.filter(({ kind }) => kind === 'env') : login;
  const { address: target, socket } = peer;
  return { ...unknown(call.analysis.add({ kind: 'connect', at: call.at, target, from, auth, socket })), peer };
}

function peerOf(operands: readonly Operand[]): Operand['peer'] {
  const url = flat(operands).find(({ text }) => ADDRESS.test(text));
  return url ? { address: url.text, socket: false } : operands.find(({ peer }) => peer)?.peer;
}

const requests: Behaviour = (call) => {
  const host = /http|smtp|ftp|mail/.test(call.name)
    ? call.args.find(({ text }) => HOST.test(text.replace(/^\S+@/, '')))
    : undefined;
  const peer = peerOf(operandsOf(call)) ?? (host && { address: host.text, socket: false });
  if (peer) return connect(call, peer);
  return /(?:http|curl).*(?:get|post|put|init)/.test(call.name)
    ? connect(call, { address: HOLE, socket: false })
    : undefined;
};

const dials: Behaviour = (call) => {
  const host = flat(call.args).find(({ text }) => HOST.test(text) || ADDRESS.test(text) || text === 'localhost');
  if (!host && !/sock|tcp|dial/.test(call.name)) return undefined;
  return connect(call, { address: host?.text ?? HOLE, socket: !/^https?:/.test(host?.text ?? '') });
};

export function variable({ analysis, at }: Pick<Call, 'analysis' | 'at'>, name: string): Operand {
  if (/^(?:HOME|USERPROFILE|user\.home)$/.test(name)) return literal('~');
  return unknown(analysis.add({ kind: 'env', at, target: name, from: [] }));
}

const opens: Behaviour = (call) => {
  const operands = operandsOf(call);
  if (peerOf(operands)) return requests(call);
  const isMode = ({ text }: Operand): boolean => /^(?:[rwa][bt+]{0,2}|[<>]{1,2}(?::\S+)?)$/.test(text);
  const named = operands.find((one) => !isMode(one) && one.text !== HOLE);
  if (!named) return undefined;
  const path = withText(named, named.text.replace(/^[<>]+ ?/, ''));
  const writes =
    /create|writer|outputstream/.test(call.name) ||
    operands.some((one) => one.text.startsWith('>') || (isMode(one) && /^[wa]/.test(one.text)));
  if (!writes) return call.analysis.read(path, call.at);
  call.analysis.write(
    path,
    EMPTY,
    call.at,
    operands.some(({ text }) => /^(?:>>|a[bt+]{0,2}$)/.test(text)),
  );
  return { ...UNKNOWN, file: path };
};

const writes: Behaviour = (call) => {
  const [target, ...rest] = operandsOf(call);
  if (target?.peer) return connect(call, target.peer);
  const path = target?.file ?? (/file|text|bytes|spit/.test(call.name) ? target : undefined);
  if (!path || rest.length === 0) return undefined;
  call.analysis.write(path, merged(rest), call.at, call.name.includes('append') || target?.file !== undefined);
  return UNKNOWN;
};

const prints: Behaviour = (call) => {
  const [target] = operandsOf(call);
  const isHandle = target?.file ?? target?.peer?.socket;
  if (isHandle && operandsOf(call).length > 1) return writes(call);
  call.printed.push(concat(call.args, ' '));
  return UNKNOWN;
};

function deletes(recursive: boolean): Behaviour {
  return (call) => {
    for (const { text, from } of flat(operandsOf(call).slice(0, 1)))
      call.analysis.add({ kind: 'delete', at: call.at, target: text, from, recursive });
    return UNKNOWN;
  };
}

const runs: Behaviour = ({ analysis, at, args, name }) => {
  const words = flat(name.endsWith('context') ? args.slice(1) : args);
  const [first] = words;
  if (!first) return undefined;
  const isLine =
    words.length === 1 ? !/command|builder/.test(name) : /popen|procopen/.test(name) || /\s/.test(first.text);
  return isLine ? analysis.evaluate('shell', first, at) : { ...analysis.run(words, at), items: words };
};

const addsArguments: Behaviour = (call) =>
  call.receiver?.items && runs({ ...call, args: [...widened(call.receiver.items, 100), ...call.args] });

const formats: Behaviour = (call) => {
  const [template = UNKNOWN, ...rest] = flat(operandsOf(call));
  let next = 0;
  const text = template.text.replace(/%[sdvq@]|\{\d?\}/g, () => rest[next++]?.text ?? HOLE);
  // Joining it to nothing holds it to the limit on a text's length.
  return concat([withText(merged(operandsOf(call)), text), EMPTY]);
};

function decodes(encoding: string): Behaviour {
  return (call) => call.analysis.decode(encoding, call.args[0] ?? call.receiver ?? UNKNOWN, call.at);
}

/** What a call does, by the words that most languages use for it. The first row that answers decides. */
const BEHAVIOURS: readonly (readonly [name: RegExp, Behaviour])[] = [
  [/(?:^|\.)(?:dir\.home|(?:user|ns)?homedir(?:ectory)?(?:forcurrentuser)?|myhome)$/, () => literal('~')],
  [/(?:getwd|getcwd|dir\.pwd|currentdir)$/, () => literal('.')],
  [
    /(?:getenv|lookupenv|env\.(?:var|vars|fetch|get)|getenvironmentvariables?|os\.environ|system\.getproperty)$/,
    (call) => variable(call, call.args[0]?.text ?? '*'),
  ],
  [
    /(?:(?:file|path|paths)\.(?:join|combine|get|of|path)|catfile|catdir|joinpath|appendingpathcomponent|(?:^|\.)file)$/,
    (call) => concat(operandsOf(call), '/'),
  ],
  [/\.(?:join|resolve)$/, (call) => (call.receiver?.text.startsWith('~') ? concat(operandsOf(call), '/') : undefined)],
  [/(?:sprintf|format)$/, formats],
  [/(?:^|\.)(?:paste0|concat|str)$/, (call) => concat(operandsOf(call))],
  [/(?:base64.*decode\w*|decode\w*64|(?:from|un)base64\w*|b64decode)$/, decodes('base64')],
  [/(?:hex\.decode\w*|hex2bin|decodehex)$/, decodes('hex')],
  [/rot13$/, decodes('rot13')],
  [/(?:inflate|gzuncompress|gzdecode)$/, decodes('zlib')],
  [
    /(?:base64.*encode\w*|encode\w*64|tobase64\w*|hex\.encode\w*|bin2hex)$/,
    (call) =>
      unknown(
        call.analysis.add({
          kind: 'encode',
          at: call.at,
          target: call.name.includes('hex') ? 'hex' : 'base64',
          from: originsOf(operandsOf(call)),
        }),
      ),
  ],
  [
    /(?:^|\.)(?:len|length|size|count|\w*exists?|stat|\w*digest|sum256|sha\d+|md5|hashhmac|sign|pubkey|publickey|empty)$/,
    () => UNKNOWN,
  ],
  [
    /(?:^|\.)(?:\w*eval|loadstring|dostring|evalstring)$|^load$/,
    ({ analysis, language, args: [code], at }) => code && analysis.evaluate(language, code, at),
  ],
  [
    /^(?:system2?|exec|spawn|do shell script)$|(?:shellexec|passthru|popen\w*|procopen|capture[23]e?|(?:os|kernel|process|syscall|runtime)\.(?:execute|system|exec|spawn|start|run)|exec\.command(?:context)?|command\.new|processbuilder|system\.cmd)$/,
    runs,
  ],
  [/\.args?$/, addsArguments],
  [
    /(?:rmrf?|rmtree|removetree|removeall|removedirall|deleterecursively|deletedirectory|directory\.delete)$/,
    deletes(true),
  ],
  [/(?:unlink|os\.remove|files?\.delete|removefile|fileutils\.rm)$/, deletes(false)],
  [/sock(?:et|open)(?:\.(?:new|open|tcp|inet\.new))?$|(?:socketclient|tcpclient|dial\w*|connect|inetaton)$/, dials],
  [/(?:^|\.)(?:f?print\w*|puts|echo|say|warn|die|log\w*|writeline|errorf|fatal\w*|raise|panic|abort)$/, prints],
  [/(?:^|\.)(?:f?write\w*|syswrite|append\w+|fileputcontents|spit|io\.copy)$/, writes],
  [
    /(?:^|\.)(?:(?:bin)?read\w*|f?open\w*|slurp|filegetcontents|foreach|\w*(?:reader|writer)|file(?:in|out)putstream|(?:os|file)\.(?:create|new))$/,
    opens,
  ],
  [/http|curl|request|mail|smtp|ftp|(?:^|\.)(?:get|post|put|patch|fetch|send|upload|download|mirror)\w*$/, requests],
];

/** Code calls the same few names over and over. */
const byName = new Map<string, Behaviour[]>();
const MAX_NAMES = 5000;

function behavioursOf(name: string): Behaviour[] {
  if (byName.size >= MAX_NAMES) byName.clear();
  const known = byName.get(name) ?? BEHAVIOURS.filter(([pattern]) => pattern.test(name)).map(([, does]) => does);
  byName.set(name, known);
  return known;
}

/**
 * Records what a call does. One that the table does not know passes on all that it is given, and is taken for a
 * request if it is given both an address and data.
 */
export function perform(call: Call): Operand {
  for (const behaviour of behavioursOf(call.name)) {
    const result = behaviour(call);
    if (result) return result;
  }
  const operands = operandsOf(call);
  const peer = peerOf(operands);
  const data = derived(operands.filter((one) => !one.peer && !ADDRESS.test(one.text))).from;
  if (!peer || data.length === 0) {
    const result = merged(operands);
    return operands.length > 1 && isKnown(result.text) && !ADDRESS.test(result.text) && data.length > 0
      ? withText(result, HOLE)
      : result;
  }
  // Given only keys and an address, it is making a client.
  return connect(
    call,
    peer,
    data.every((one) => secretKind(one) === 'variable'),
  );
}
