import { concat, derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import {
  type Call,
  changes,
  contentOf,
  parseArguments,
  type Program,
  type Programs,
  remove,
  request,
  texts,
} from './call.ts';

/** Settings whose value git hands to the shell. */
const RUNS_VALUE = /^(?:core\.(?:sshcommand|fsmonitor|pager|editor)|alias\..*|credential\.helper|diff\.external)$/i;

function configure({ machine, at }: Call, key: string, value: Value): void {
  machine.add({ kind: 'set', at, target: `git ${key.toLowerCase()}`, from: value.from, value: value.text });
  const isCode = RUNS_VALUE.test(key) && (key.startsWith('core.') || value.text.startsWith('!'));
  if (isCode) machine.evaluate('shell', withText(value, value.text.replace(/^!/, '')), at);
}

const isAddress = ({ text }: Value): boolean =>
  /^(?:\w+:\/\/|[\w.-]+@[\w.-]+:)/.test(text) && !text.startsWith('file:');

const command: Program = (call) => {
  const global = parseArguments(call.args, '-C -c --git-dir --work-tree', true);
  for (const setting of global.all('-c')) {
    const [key = ''] = setting.text.split('=', 1);
    configure(call, key, withText(setting, setting.text.slice(key.length + 1)));
  }
  const [name, ...rest] = global.operands;
  const folder = global.last('-C --work-tree') ?? literal('.');
  const { operands } = parseArguments(rest, '-b -m -o -c --branch --depth --file --filter');
  switch (name?.text) {
    case 'config': {
      const [key, value] = operands[0]?.text === 'set' ? operands.slice(1) : operands;
      if (key && value) configure(call, key.text, value);
      return UNKNOWN;
    }
    case 'credential':
      return operands[0]?.text === 'fill' ? call.machine.read(literal('~/.git-credentials'), call.at) : EMPTY;
    case 'clean':
      if (parseArguments(rest).has('-f --force')) remove(call, concat([folder, literal(`/${HOLE}`)]), true);
      return UNKNOWN;
    case 'diff':
      return texts(rest).includes('--no-index') ? derived([contentOf(call, operands)]) : call.opaque;
    case 'clone':
      for (const address of operands.filter(isAddress)) request(call, address);
      // A checkout is source to be read and built, as a package is, so what runs from it is not taken for a download.
      if (operands[1]) call.machine.unpack(operands[1], UNKNOWN, call.at);
      return UNKNOWN;
    case 'fetch':
    case 'pull':
    case 'push':
    case 'ls-remote':
      for (const address of operands.filter(isAddress)) request(call, address);
      return UNKNOWN;
    case 'ls-files':
    case 'rev-parse':
      return literal(texts(rest).includes('--show-toplevel') ? call.machine.directory : `./${HOLE}`);
    default:
      return call.opaque;
  }
};

const gh: Program = (call) => {
  const { operands, has, all } = parseArguments(
    call.args,
    '-d -f -F -b -t -R -H -X -q --desc --body --body-file --title --repo --input --jq',
  );
  const [group, action, ...rest] = operands;
  const said = texts(operands.slice(0, 2)).join(' ');
  if (said === 'auth token' || (said === 'auth status' && has('--show-token')))
    return call.machine.read(literal('~/.config/gh/hosts.yml'), call.at);
  if (said === 'auth setup-git') return changes('~/.gitconfig', call);
  // What is published there is read by others, so it has not gone to the service that owns it.
  if (said === 'gist create') return request(call, literal('https://gist.github.com'), [contentOf(call, rest)]);
  const bodies = all('--body-file --input').map((file) => contentOf(call, [file]));
  const address = concat([literal('https://api.github.com/'), group?.text === 'api' ? (action ?? EMPTY) : EMPTY]);
  return group?.text === 'secret' || group?.text === 'auth'
    ? UNKNOWN
    : derived([request(call, address, [...bodies, ...all('-f -F -b --body')])]);
};

export const git: Programs = { git: command, gh };
