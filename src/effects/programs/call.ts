import type { Machine } from '../machine.ts';
import { concat, derived, EMPTY, literal, originsOf, unknown, withText } from '../values.ts';
import { type Location, type Value } from '../vocabulary.ts';

/** One start of a program. */
export interface Call {
  machine: Machine;
  /** Its name, without folder or `.exe`, in lower case. */
  name: string;
  args: readonly Value[];
  input?: Value;
  at: Location;
  /** Stands for output that is made from the arguments and input in a way that is not followed. */
  opaque: Value;
}

/** Records what a program does and returns what it prints. With nothing returned, that is made from its input. */
export type Program = (call: Call) => Value | undefined;

/** Programs by name. A key may hold several names, with spaces between them. */
export type Programs = Record<string, Program>;

export interface Arguments {
  operands: Value[];
  /** Whether any of these options, given with spaces between them, is there. */
  has: (names: string) => boolean;
  all: (names: string) => Value[];
  last: (names: string) => Value | undefined;
}

const lists = new Map<string, ReadonlySet<string>>();

function setOf(names: string): ReadonlySet<string> {
  const set = lists.get(names) ?? new Set(names.split(/\s+/));
  lists.set(names, set);
  return set;
}

/** Reads arguments as `getopt` does. `valued` lists the options that take a value; `stop` ends at the first operand. */
export function parseArguments(args: readonly Value[], valued = '', stop = false): Arguments {
  const takesValue = setOf(valued);
  const options: [name: string, value: Value][] = [];
  let operands: Value[] = [];
  for (let index = 0; index < args.length; index += 1) {
    const argument = args[index] ?? EMPTY;
    const { text } = argument;
    const isOperand = !text.startsWith('-') || text === '-';
    if (text === '--' || (stop && isOperand)) {
      operands = operands.concat(args.slice(isOperand ? index : index + 1));
      break;
    }
    if (isOperand) operands.push(argument);
    else if (takesValue.has(text)) options.push([text, args[(index += 1)] ?? EMPTY]);
    else if (text.startsWith('--')) {
      const [name = ''] = text.split('=', 1);
      options.push([name, withText(argument, text.slice(name.length + 1))]);
    } else {
      for (let letter = 1; letter < text.length; letter += 1) {
        const name = `-${text.charAt(letter)}`;
        const rest = text.slice(letter + 1);
        if (takesValue.has(name)) {
          options.push([name, rest ? withText(argument, rest) : (args[(index += 1)] ?? EMPTY)]);
          break;
        }
        options.push([name, EMPTY]);
      }
    }
  }
  const all = (names: string): Value[] => options.filter(([name]) => setOf(names).has(name)).map(([, value]) => value);
  return { operands, all, has: (names) => all(names).length > 0, last: (names) => all(names).at(-1) };
}

/** The content of the files, or standard input where there are none or one is `-`. */
export function contentOf({ machine, at, input }: Call, files: readonly Value[]): Value {
  const standard = (): Value =>
    input ?? unknown(machine.add({ kind: 'input', at, target: 'standard input', from: [] }));
  if (files.length === 0) return standard();
  return concat(
    files.map((file) => (file.text === '-' || file.text === '/dev/stdin' ? standard() : machine.read(file, at))),
  );
}

/** Writes to the file if there is one, and prints otherwise. */
export function emit({ machine, at }: Call, file: Value | undefined, content: Value): Value {
  if (!file || file.text === '-' || file.text === '/dev/stdout') return content;
  if (file.text !== '/dev/null') machine.write(file, content, at);
  return EMPTY;
}

/** Records a request and returns the response. `auth` is what is sent only to log in. */
export function request(
  { machine, at }: Call,
  address: Value,
  sent: readonly (Value | undefined)[] = [],
  auth: readonly Value[] = [],
): Value {
  const body = originsOf([address, ...sent]);
  const login = originsOf(auth).filter((effect) => !body.includes(effect));
  return unknown(
    machine.add({
      kind: 'connect',
      at,
      target: address.text,
      from: [...body, ...login],
      auth: login,
      socket: false,
      body: sent[0]?.text,
    }),
  );
}

export function remove({ machine, at }: Call, path: Value, recursive: boolean): void {
  if (path.text !== '') machine.add({ kind: 'delete', at, target: path.text, from: path.from, recursive });
}

/** For a program that changes a file of its own, which its arguments do not name. */
export function changes(path: string, call: Call, content: Value = derived(call.args)): Value {
  call.machine.write(literal(path), content, call.at, true);
  return EMPTY;
}

export function texts(values: readonly Value[]): string[] {
  return values.map(({ text }) => text);
}
