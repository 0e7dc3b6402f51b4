import { concat, derived, EMPTY, literal, unknown, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { type Call, contentOf, parseArguments, type Program, type Programs, remove, request } from './call.ts';
import { deliver } from './files.ts';

function socket({ machine, at }: Call, address: Value, sent: Value | undefined, listen: boolean): Value {
  return unknown(
    machine.add({
      kind: 'connect',
      at,
      target: address.text,
      from: derived([address, sent]).from,
      socket: true,
      listen,
    }),
  );
}

const netcat: Program = (call) => {
  const { operands, has, last } = parseArguments(call.args, '-e -c -p -w -s -q -i -x --exec --sh-exec');
  const listen = has('-l --listen');
  const address = listen
    ? literal(`${HOLE}:${(last('-p') ?? operands.at(-1))?.text ?? ''}`)
    : concat(operands.slice(0, 2), ':');
  if (address.text === '') return UNKNOWN;
  const received = socket(call, address, call.input, listen);
  return has('-e -c --exec --sh-exec') ? call.machine.evaluate('shell', received, call.at) : received;
};

const socat: Program = (call) => {
  const ends = parseArguments(call.args).operands;
  const remote = ends.find(({ text }) => /^(?:tcp|udp|openssl|ssl)[\w-]*:/i.test(text));
  if (!remote) return undefined;
  const listen = /^\w+-l(?:isten)?:/i.test(remote.text);
  const file = ends.find(({ text }) => /^(?:file|open):/i.test(text));
  const after = (end: Value): Value => withText(end, end.text.slice(end.text.indexOf(':') + 1).split(',', 1)[0] ?? '');
  const address = listen ? concat([UNKNOWN, after(remote)], ':') : after(remote);
  const received = socket(call, address, file ? contentOf(call, [after(file)]) : call.input, listen);
  const runsShell = ends.some(({ text }) =>
    /^(?:exec|system):["']?(?:\S*\/)?(?:\w{0,2}sh|cmd|powershell)\b/i.test(text),
  );
  return runsShell ? call.machine.evaluate('shell', received, call.at) : received;
};

/** `host:path`, `user@host:path` or a URL. */
function isRemote({ text }: Value): boolean {
  return /^[^/:]{2,}:/.test(text);
}

function overSsh(end: Value): Value {
  return end.text.includes('://') ? end : withText(end, `ssh://${end.text}`);
}

/** Copies between this machine and others. `locate` gives the address of a remote operand. */
export function transfer(call: Call, operands: readonly Value[], locate = overSsh): Value {
  const destination = operands.at(-1);
  if (!destination) return EMPTY;
  const outputs = operands.slice(0, -1).map((source) => {
    const content = isRemote(source) ? request(call, locate(source)) : contentOf(call, [source]);
    if (destination.text === '-') return content;
    if (isRemote(destination)) request(call, locate(destination), [content]);
    else deliver(call, source, destination, content, operands.length > 2);
    return EMPTY;
  });
  return concat(outputs);
}

const lookUp: Program = (call) => {
  const names = parseArguments(call.args, '-c -t -p -W -w -i -s -m').operands.filter(
    ({ text }) => /[.\uFFFC]/.test(text) && !/^[@+]/.test(text),
  );
  return derived(names.map((name) => request(call, name)));
};

export const network: Programs = {
  'nc ncat netcat telnet ztcp': netcat,
  socat,
  'dig nslookup host drill ping ping6 traceroute whois': lookUp,
  ssh(call) {
    const [host, ...command] = parseArguments(call.args, '-i -p -o -l -L -R -D -F -J -b -c -E -S -W', true).operands;
    return host ? request(call, withText(host, `ssh://${host.text}`), [...command, call.input]) : UNKNOWN;
  },
  'scp sftp': (call) => transfer(call, parseArguments(call.args, '-i -P -o -F -J -l -c').operands),
  rsync(call) {
    const { operands, has } = parseArguments(
      call.args,
      '-e -f --rsh --exclude --include --filter --exclude-from --files-from',
    );
    const destination = operands.at(-1);
    if (has('-n --dry-run')) return UNKNOWN;
    if (destination && has('--delete') && !isRemote(destination)) remove(call, destination, true);
    return transfer(call, operands);
  },
  'mail mailx sendmail mutt msmtp'(call) {
    const { operands, all } = parseArguments(call.args, '-s -a -A -c -f');
    const sent = [call.input, ...all('-s'), ...all('-a -A').map((file) => contentOf(call, [file]))];
    for (const recipient of operands.length > 0 ? operands : [UNKNOWN])
      request(call, withText(recipient, `smtp://${recipient.text}`), sent);
    return EMPTY;
  },
  'ftp tftp lftp'(call) {
    const [host] = parseArguments(call.args, '-u -e -c').operands;
    const uploads = Array.from(
      concat([...call.args, call.input ?? EMPTY], ' ').text.matchAll(/\bm?put ([^\s;]+)/g),
      ([, path = '']) => literal(path),
    );
    return host && request(call, host, [call.input, ...uploads.map((path) => contentOf(call, [path]))]);
  },
};
