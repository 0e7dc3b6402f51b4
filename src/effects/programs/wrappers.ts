import { resolvePath } from '../paths.ts';
import { concat, EMPTY, unknown, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, type Programs } from './call.ts';

/** Runs a command that may start with `NAME=value` words. */
export function runInner({ machine, at, input }: Call, argv: readonly Value[]): Value {
  const start = argv.findIndex(({ text }) => !/^\w+=/.test(text));
  for (const word of start < 0 ? argv : argv.slice(0, start)) {
    const [target = ''] = word.text.split('=', 1);
    const value = withText(word, word.text.slice(target.length + 1));
    machine.environment.set(target, value);
    machine.add({ kind: 'set', at, target, from: value.from, value: value.text });
  }
  return start < 0 ? EMPTY : machine.descend(at, () => machine.run(argv.slice(start), at, input));
}

/** Runs the rest of its arguments, after its options and `skipped` operands of its own. */
function wrapper(valued = '', skipped = 0): Program {
  return (call) => runInner(call, parseArguments(call.args, valued, true).operands.slice(skipped));
}

function elevating(program: Program): Program {
  return (call) => {
    const { machine } = call;
    const { elevated } = machine;
    machine.elevated = true;
    const output = program(call);
    machine.elevated = elevated;
    return output;
  };
}

/** Hands a string to the shell: the value of `-c`, or else what `otherwise` makes of the arguments. */
function withCommand(otherwise: Program): Program {
  return (call) => {
    const index = call.args.findIndex(({ text }) => /^(?:-[a-z]*c|--command)$/.test(text));
    const code = index < 0 ? undefined : call.args[index + 1];
    return code ? call.machine.evaluate('shell', code, call.at, { input: call.input }) : otherwise(call);
  };
}

const shellOnInput: Program = ({ machine, input, at }) => (input ? machine.evaluate('shell', input, at) : EMPTY);

const env: Program = (call) => {
  const { machine, at } = call;
  const { operands, last } = parseArguments(
    call.args.filter(({ text }) => text !== '-'),
    '-u -C -S --unset --chdir',
    true,
  );
  const line = last('-S --split-string');
  if (line) return machine.evaluate('shell', concat([line, ...operands], ' '), at);
  if (operands.length === 0) return unknown(machine.add({ kind: 'env', at, target: '*', from: [] }));
  const { directory } = machine;
  machine.directory = resolvePath(last('-C --chdir')?.text ?? '.', directory);
  const output = runInner(call, operands);
  machine.directory = directory;
  return output;
};

export const wrappers: Programs = {
  env,
  'nohup setsid builtin busybox toybox unbuffer caffeinate chronic proxychains proxychains4 torsocks xvfb-run fakeroot':
    wrapper(),
  'nice ionice stdbuf time exec arch': wrapper('-n -c -o -e -i -f -a'),
  'strace ltrace valgrind': wrapper('-e -o -p -s'),
  'timeout gtimeout taskset chrt': wrapper('-s -k --signal --kill-after', 1),
  command: (call) => (/^-v/i.test(call.args[0]?.text ?? '') ? (call.args[1] ?? UNKNOWN) : wrapper()(call)),
  flock: withCommand(wrapper('-w -E', 1)),
  script: withCommand(() => EMPTY),
  watch: ({ machine, args, at }) =>
    machine.evaluate('shell', concat(parseArguments(args, '-n', true).operands, ' '), at),
  'sudo doas pkexec run0'(call) {
    const { operands } = parseArguments(call.args, '-u -g -p -C -D -h -U --user --group', true);
    return elevating((inner) => (operands.length > 0 ? runInner(inner, operands) : shellOnInput(inner)))(call);
  },
  'su runuser': elevating(withCommand(shellOnInput)),
  'chroot gosu': elevating(wrapper('', 1)),
  nsenter: elevating(wrapper('-t --target')),
  unshare: wrapper(),
  sshpass: wrapper('-p -f'),
  'tmux screen'({ machine, args, at }) {
    const typed = args.filter(({ text }) => text.includes(' '));
    return concat(typed.map((line) => machine.evaluate('shell', line, at)));
  },
};
