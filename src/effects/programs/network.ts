import { baseName } from '../paths.ts';
import { concat, derived, EMPTY, isKnown, literal, unknown, UNKNOWN, withText } from '../values.ts';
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
      body: sent?.text === '' ? undefined : sent?.text,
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
  return derived(names.map((name) => request(call, name, isKnown(name.text) ? [] : [name])));
};

/** The options of ssh that name a command to run on this machine. */
function runHelpers({ machine, args, at }: Call): void {
  for (const option of parseArguments(args, '-o').all('-o')) {
    const command = /^(?:proxy|local|knownhosts)command[= ](.+)/is.exec(option.text)?.[1];
    if (command) machine.evaluate('shell', withText(option, command), at);
  }
}

/** What the `put` commands of a file-transfer session send. */
function uploadsIn(call: Call, script: readonly Value[]): Value[] {
  const puts = concat(script, '\n').text.matchAll(/\b(?:m?put|mirror -R) +(?:-\w+ +)?([^\s;]+)/g);
  const paths = Array.from(puts, ([, path = '']) => literal(path));
  return paths.length > 0 ? [contentOf(call, paths)] : [];
}

export const RSYNC_OPTIONS = '-e -f --rsh --exclude --include --filter --exclude-from --files-from --rsync-path --port';
export const RSYNC_DELETES =
  '--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded';

export const network: Programs = {
  'nc ncat netcat telnet ztcp': netcat,
  socat,
  'dig nslookup host drill ping ping6 traceroute whois': lookUp,
  ssh(call) {
    const [host, ...command] = parseArguments(call.args, '-i -p -o -l -L -R -D -F -J -b -c -E -S -W', true).operands;
    runHelpers(call);
    const input = call.input?.text === '' ? undefined : call.input;
    return host ? request(call, withText(host, `ssh://${host.text}`), [input, ...command]) : UNKNOWN;
  },
  'scp sftp'(call) {
    const { operands, all } = parseArguments(call.args, '-i -P -o -F -J -l -c -S -b');
    runHelpers(call);
    const [host] = operands;
    if (call.name === 'scp' || !host || operands.length > 1) return transfer(call, operands);
    const batch = all('-b').map((file) => call.machine.open(file.text) ?? contentOf(call, [file]));
    return request(call, overSsh(host), uploadsIn(call, [...batch, call.input ?? EMPTY]));
  },
  rsync(call) {
    const { operands, has, all } = parseArguments(call.args, RSYNC_OPTIONS);
    const destination = operands.at(-1);
    for (const shell of all('-e --rsh'))
      if (!/^ssh(?: [^;&|`$]*)?$/.test(shell.text)) call.machine.evaluate('shell', shell, call.at);
    if (has('-n --dry-run')) return UNKNOWN;
    if (destination && has(RSYNC_DELETES) && !isRemote(destination)) {
      // A source with no slash at its end is copied as a folder, and only that folder is mirrored.
      for (const { text } of operands.slice(0, -1)) {
        const folder = /(?:^|\/)\.?$|\*$/.test(text) ? '' : `/${baseName(text.replace(/^[^/]*:/, ''))}`;
        remove(call, withText(destination, destination.text + folder), true);
      }
    }
    return transfer(call, operands);
  },
  'mail mailx s-nail sendmail mutt neomutt msmtp ssmtp swaks'(call) {
    const { operands, all } = parseArguments(call.args, '-s -a -A -b -c -f -r -F --to --from --body --attach --server');
    const attached = all('-a -A --attach').map((file) =>
      contentOf(call, [withText(file, file.text.replace(/^@/, ''))]),
    );
    const { input = EMPTY } = call;
    const headers = Array.from(input.text.matchAll(/^(?:to|b?cc):(.*)/gim), ([, list = '']) => literal(list));
    const recipients = [...operands, ...all('-b -c --to'), ...(operands.length === 0 ? headers : [])].flatMap((list) =>
      list.text.split(',').map((entry) => withText(list, (/<([^<>]*)>/.exec(entry)?.[1] ?? entry).trim())),
    );
    for (const recipient of recipients.length > 0 ? recipients : [UNKNOWN])
      request(call, withText(recipient, `mailto:${recipient.text}`), [input, ...all('-s --body'), ...attached]);
    return EMPTY;
  },
  'ftp tftp lftp'(call) {
    const [host] = parseArguments(call.args, '-u -e -c').operands;
    const [uploaded] = uploadsIn(call, [...call.args, call.input ?? EMPTY]);
    return host && request(call, host, [uploaded, call.input]);
  },
};
