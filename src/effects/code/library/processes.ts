import { concat } from '../../values.ts';
import { HOLE, type Language, type Value } from '../../vocabulary.ts';
import { UNSAFE_FORMAT } from '../formats.ts';
import { ANY, combinations, each, fromValue, isNamed, list, NONE, text, thing } from '../machine/data.ts';
import type { Behaviour, Call, Datum } from '../machine/types.ts';
import { importModule } from '../machine/modules.ts';
import { machineOf, reporter } from '../machine/state.ts';
import { readFile } from './files.ts';
import { arg, option, type Pick } from './table.ts';

/** A pickle names the function that it calls, and then the command that it gives it. */
const PICKLED_COMMAND = /(?:os|posix|nt|subprocess)\W{1,4}(?:system|popen|getoutput)[^a-z/]{1,12}([\x20-\x7e]{4,})/;

export function evaluateAs(call: Call, language: Language | 'other', code: Datum): Datum {
  const { analysis, at } = reporter(call);
  return each(code, (one) => fromValue(analysis.evaluate(language, one, at)));
}

export function evaluates(language: Language | 'other', code: Pick): Behaviour {
  return (call) => evaluateAs(call, language, code(call));
}

export function runsFile(interpreter: string, path: Pick): Behaviour {
  return (call) => start(call, list([text(interpreter), path(call)]));
}

/** Starts a list of arguments, or with `shell` a command line. The result is a handle on the process. */
export function start(call: Call, command: Datum, shell = false, fed?: Value): Datum {
  const { analysis, at } = reporter(call);
  const piped = option(call, 'input', 'stdin', 'stdio');
  const given = piped.from.length > 0 || piped === option(call, 'input') ? piped : NONE;
  const input = fed ?? (given === NONE ? machineOf(call).input : given);
  const output = each(command, (one) =>
    combinations(one.kind === 'list' ? one.items : [one], (words) => {
      if (!shell) return fromValue(analysis.run(words, at, input));
      const line = concat(words, ' ');
      return fromValue(
        input ? analysis.run([text('sh'), text('-c'), line], at, input) : analysis.evaluate('shell', line, at),
      );
    }),
  );
  return { ...thing('child', output.from, [command, text(shell ? 'shell' : ''), output]), text: output.text };
}

/** Writes to the standard input of a process, which is the same as starting it with that input. */
export function feed(call: Call, child: Datum, data: Datum): Datum {
  const [command = ANY, mode] = child.kind === 'thing' ? (child.subject ?? []) : [];
  return data === NONE ? child : start(call, command, mode?.text === 'shell', data);
}

export function runsShell(command: Pick): Behaviour {
  return (call) => start(call, command(call), true);
}

/** A program with its arguments, in a list or one by one. `named`: the first of them only repeats its name. */
export function runsProgram(program: number, named = false): Behaviour {
  return (call) => {
    const rest = call.args.slice(program + 1).filter((datum) => datum.kind !== 'function' && !isNamed(datum, 'record'));
    const command = combinations([arg(call, program, 'args'), ...rest], (choice) => {
      const words = choice.flatMap((datum) => (datum.kind === 'list' ? datum.items : [datum]));
      return list(named ? words.toSpliced(1, 1) : words);
    });
    return start(call, command, option(call, 'shell') !== NONE);
  };
}

/** Python's `subprocess`, whose later arguments are all settings. */
export const runsSubprocess: Behaviour = (call) => start(call, arg(call, 0, 'args'), option(call, 'shell') !== NONE);

/** `dup2(socket, 0)`: what is started from now on reads from there. */
export const redirects: Behaviour = (call) => {
  const source = arg(call, 0);
  if (source.from.length > 0) machineOf(call).input = text(HOLE, source.from);
  return NONE;
};

export const prints: Behaviour = (call) => {
  if (call.args.length > 0) machineOf(call).printed.push(concat([concat(call.args, ' '), text('\n')]));
  return NONE;
};

/** An import whose name is computed. It may be an address, data, or a file that was just written. */
export const imports: Behaviour = (call) =>
  each(arg(call, 0, 'name'), (name) => {
    const { language } = call.scope.module.source;
    const [, encoded, code] = /^data:[^,]*?(;base64)?,(.*)/s.exec(name.text) ?? [];
    if (code !== undefined) {
      const { analysis, at } = reporter(call);
      const data = text(code, name.from);
      return evaluateAs(call, language, encoded ? fromValue(analysis.decode('base64', data, at)) : data);
    }
    if (/^https?:/.test(name.text)) {
      const { analysis, at } = reporter(call);
      const response = analysis.add({
        kind: 'connect',
        at,
        target: name.text,
        from: name.from,
        socket: false,
        module: true,
      });
      return evaluateAs(call, language, text(HOLE, [response]));
    }
    if (name.text.endsWith('.json')) return readFile(call, name);
    if (/^[/~]/.test(name.text)) return start(call, list([text('node'), name]));
    return name.text.includes(HOLE) ? thing('') : importModule(name.text, undefined, call);
  });

/** A format such as pickle can run code as it is read. */
export const deserialises: Behaviour = (call) => {
  const { analysis, at } = reporter(call);
  const { text: content, from } = arg(call, 0);
  const effect = analysis.add({ kind: 'decode', at, target: UNSAFE_FORMAT, from });
  const command = PICKLED_COMMAND.exec(content)?.[1];
  if (command) analysis.evaluate('shell', text(command.replace(/'$/, ''), [effect]), at);
  return thing('', from);
};
