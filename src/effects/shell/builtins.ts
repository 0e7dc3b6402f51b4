import { isPathOf, resolvePath } from '../paths.ts';
import { findScript, isTemplateText, originsOfCode } from '../scripts.ts';
import { concat, derived, EMPTY, isKnown, literal, unknown, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Location, type Value } from '../vocabulary.ts';
import { changed, type Context } from './context.ts';
import { assigned, exportVariable, setVariable } from './variables.ts';

type Builtin = (args: readonly Value[], at: Location, context: Context) => Value;

const operands = (args: readonly Value[]): Value[] => args.filter(({ text }) => !/^[-+]./.test(text));

/** A deeper working folder counts as unknown, so that a long run of `cd` cannot make every later path long. */
const MAX_DIRECTORY = 400;

const changeFolder: Builtin = (args, _at, context) => {
  const { machine } = context;
  const target = operands(args)[0]?.text ?? '~';
  const next = target === '-' ? (assigned('OLDPWD', context)?.[0]?.text ?? HOLE) : target;
  context.variables.own.set('OLDPWD', [literal(machine.directory)]);
  const directory = resolvePath(next, machine.directory);
  machine.directory = directory.length > MAX_DIRECTORY ? HOLE : directory;
  return EMPTY;
};

function declare(exports: boolean): Builtin {
  return (args, at, context) => {
    const names = operands(args);
    const flags = args.map(({ text }) => (text.startsWith('-') ? text : '')).join('');
    if (names.length === 0 && !/f/i.test(flags)) return everyVariable(at, context);
    for (const word of names) {
      const [name = ''] = word.text.split('=', 1);
      if (name !== word.text) setVariable(name, [withText(word, word.text.slice(name.length + 1))], context);
      const values = assigned(name, context);
      if (values && (exports || flags.includes('x'))) exportVariable(name, concat(values, ' '), at, context);
    }
    return EMPTY;
  };
}

function everyVariable(at: Location, { machine }: Context): Value {
  return unknown(machine.add({ kind: 'env', at, target: '*', from: [] }));
}

const read: Builtin = (args, at, context) => {
  const input =
    context.input ?? unknown(context.machine.add({ kind: 'input', at, target: 'standard input', from: [] }));
  const names = args.filter(({ text }) => /^[a-z_]\w*$/i.test(text));
  const line = input.text.trim();
  const value = names.length <= 1 && !line.includes('\n') ? withText(input, line) : derived([input]);
  for (const { text } of names.length > 0 ? names : [literal('REPLY')]) setVariable(text, [value], context);
  return EMPTY;
};

const source: Builtin = ([path, ...args], at, context) => {
  const { machine } = context;
  if (!path) return EMPTY;
  if (path.text === '/dev/stdin') return machine.evaluate('shell', context.input ?? UNKNOWN, at);
  const target = resolvePath(path.text, machine.directory);
  if (isPathOf('project-secret', target) || isPathOf('credential', target)) machine.read(path, at);
  const script = findScript(machine.scripts, target, at.file);
  if (script?.language !== 'shell' || script.file === context.source.file)
    return machine.start(path, at, { args }, 'shell');
  return context.include(script, at, context);
};

const evaluate: Builtin = (args, at, context) => {
  const code = concat(args, ' ');
  const effect = context.machine.add({
    kind: 'evaluate',
    at,
    target: code.text.slice(0, 300),
    from: originsOfCode(code),
    language: 'shell',
    template: isTemplateText(code.text),
  });
  return code.text.trim() === HOLE ? unknown(effect) : context.inline(code, at, context);
};

const BUILTINS: Record<string, Builtin> = {
  cd: changeFolder,
  pushd: changeFolder,
  popd: (_args, at, context) => changeFolder([literal('-')], at, context),
  export: declare(true),
  declare: declare(false),
  typeset: declare(false),
  local: declare(false),
  readonly: declare(false),
  read,
  mapfile: read,
  readarray: read,
  source,
  '.': source,
  eval: evaluate,
  trap: ([code], at, context) =>
    code && !code.text.startsWith('-') ? context.inline(code, at, changed(context, { conditional: true })) : EMPTY,
  alias(args, at, context) {
    for (const { text, from } of args) {
      const [name = ''] = text.split('=', 1);
      if (name === text) continue;
      const value = text.slice(name.length + 1);
      context.machine.add({ kind: 'set', at, target: `alias ${name}`, from, value });
      context.aliases.set(name, value);
    }
    return EMPTY;
  },
  unset(args, at, context) {
    for (const { text } of operands(args)) {
      context.variables.own.set(text, []);
      if (isKnown(text)) context.machine.add({ kind: 'set', at, target: text, from: [], value: '' });
    }
    return EMPTY;
  },
  set(args, at, context) {
    if (args.length === 0) return everyVariable(at, context);
    if (args[0]?.text === '--') context.parameters.values = args.slice(1);
    return EMPTY;
  },
  shift([count], _at, { parameters, conditional }) {
    // In a loop over options, any argument may come to stand first.
    const { values } = parameters;
    parameters.values = conditional ? values?.map(() => derived(values)) : values?.slice(Number(count?.text ?? 1));
    return EMPTY;
  },
};

/** The commands that change the shell itself. */
export function builtin(name: string): Builtin | undefined {
  return Object.hasOwn(BUILTINS, name) ? BUILTINS[name] : undefined;
}
