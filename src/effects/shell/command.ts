import type { Assignment, Command, CommandNode, CompoundList } from 'unbash';
import { concat, derived, EMPTY, literal, originsOf } from '../values.ts';
import { HOLE, type Location, type Value } from '../vocabulary.ts';
import { notableWords } from '../widening.ts';
import { builtin } from './builtins.ts';
import { changed, type Context, locate, type ShellFunction, type Words } from './context.ts';
import { isRepeatedCall } from './indirect.ts';
import { redirected, redirectForGood } from './redirects.ts';
import { assigned, exportVariable, setVariable } from './variables.ts';
import { expandFields, expandText } from './words.ts';

type Walk = (node: CommandNode | CompoundList, context: Context) => Value;

function valuesAssigned({ name, value, append, index }: Assignment, context: Context): readonly Value[] {
  const earlier = append || index ? (assigned(name, context) ?? []) : [];
  if (value.type === 'ArrayValue')
    return [...context.machine.afford(earlier), ...value.elements.flatMap((word) => expandFields(word, context))];
  const text = expandText(value, context);
  if (index) return [earlier.length > 0 ? derived([...earlier, text]) : text];
  return [concat([...earlier, text])];
}

function argumentsOf({ name, args }: Command, context: Context): Value[] {
  const argv: Value[] = [];
  for (const argument of name ? [name, ...args] : []) {
    if (argument.type === 'Word') {
      for (const field of expandFields(argument, context)) argv.push(field);
      continue;
    }
    // `export a=b` and its like.
    setVariable(argument.name, valuesAssigned(argument, context), context);
    argv.push(
      /^(?:export|declare|typeset|local|readonly)$/.test(name?.value ?? '')
        ? literal(argument.name)
        : concat([literal(`${argument.name}=`), ...(assigned(argument.name, context) ?? [])]),
    );
  }
  return argv;
}

/** Up to this many, every combination of doubtful values is tried. Past it, each value is tried once. */
const MAX_COMBINATIONS = 32;

function choicesOf(met: ReadonlyMap<string, readonly Words[]>): Map<string, Words>[] {
  let choices = [new Map<string, Words>()];
  for (const [name, others] of met) {
    const bases = choices.length * (others.length + 1) <= MAX_COMBINATIONS ? choices : choices.slice(0, 1);
    choices = [...choices, ...bases.flatMap((base) => others.map((words) => new Map(base).set(name, words)))];
  }
  return choices.slice(1);
}

/** Runs a simple command, and again for each other value that its variables may hold. */
export function runCommand(node: Command, context: Context, walk: Walk): Value {
  if (context.doubt) return runOnce(node, context, walk);
  const { machine } = context;
  const { directory } = machine;
  const met = new Map<string, readonly Words[]>();
  const output = runOnce(node, changed(context, { doubt: { met } }), walk);
  // What is only shown or tested has the origins of every value already.
  const isIdle =
    /^(?:echo|printf|test|\[)$/.test(node.name?.value ?? '') && node.redirects.length === 0 && !context.forked;
  if (met.size === 0 || (isIdle && node.args.every(({ text }) => !/\$\(|`|<\(|^-v$/.test(text)))) return output;
  if (machine.isSpent()) {
    machine.gap(locate(context, node), 'limit');
    return output;
  }
  const ends = [machine.directory];
  // A whole function is walked again only for a value of note.
  const isFunction = context.functions.has(node.name?.value ?? '');
  const choices = choicesOf(met).filter((taken) => {
    if (isFunction) return [...taken.values()].flat().some(({ text }) => notableWords(text).length > 0);
    const isLeftOut = isRepeatedCall(node, taken, context);
    if (isLeftOut) machine.gap(locate(context, node), 'limit');
    return !isLeftOut;
  });
  const others = choices.map((taken) => {
    machine.directory = directory;
    machine.tick();
    const inner = changed(context, { doubt: { met, taken }, conditional: true });
    const other = machine.descend(locate(context, node), () => runOnce(node, inner, walk));
    ends.push(machine.directory);
    return other;
  });
  machine.directory = ends.find((end) => end === '/' || end === '~') ?? ends[0] ?? directory;
  return { text: output.text, from: originsOf([output, ...others]) };
}

/** Its assignments, its words, its redirections, and then whatever its name stands for. */
function runOnce(node: Command, context: Context, walk: Walk): Value {
  const { machine } = context;
  const at = locate(context, node);
  const argv = argumentsOf(node, context);
  const replaced: [string, Value | undefined][] = [];
  for (const assignment of node.prefix.filter((item) => item.type === 'Assignment')) {
    const { name } = assignment;
    const values = valuesAssigned(assignment, context);
    if (node.name) replaced.push([name, machine.environment.get(name)]);
    else setVariable(name, values, context);
    if (node.name || machine.environment.has(name)) exportVariable(name, concat(values, ' '), at, context);
  }
  if (argv.length === 1 && argv[0]?.text === 'exec') {
    redirectForGood(node.redirects, at, context);
    return EMPTY;
  }
  const output = redirected(node.redirects, at, context, (inner) => {
    // `$(<file)` is the file's content.
    if (!node.name) return node.redirects[0]?.operator === '<' ? (inner.input ?? EMPTY) : EMPTY;
    return dispatch(argv, at, inner, walk);
  });
  for (const [name, value] of replaced) {
    if (value) machine.environment.set(name, value);
    else machine.environment.delete(name);
  }
  return output;
}

function dispatch(argv: readonly Value[], at: Location, context: Context, walk: Walk): Value {
  const [first, ...args] = argv;
  if (!first) return EMPTY;
  const name = first.text;
  const alias = context.aliases.get(name);
  if (alias !== undefined) {
    context.aliases.delete(name);
    const output = context.inline(literal(`${alias} "$@"`), at, changed(context, { parameters: { values: args } }));
    context.aliases.set(name, alias);
    return output;
  }
  const defined = context.functions.get(name);
  if (defined) return callFunction(defined, args, at, context, walk);
  // In code that was put together, every hole has the origins of them all.
  const isOwnHole = !context.source.holes?.length || args.length === 0;
  if (name === HOLE && first.from.length > 0 && isOwnHole) context.machine.evaluate('other', first, at);
  const [second, ...rest] = args;
  const behind = (name === 'builtin' || name === 'command') && second ? builtin(second.text) : undefined;
  if (behind) return behind(rest, at, context);
  if (name === 'printf' && second?.text === '-v' && rest[0]) {
    setVariable(rest[0].text, [context.machine.run([first, ...rest.slice(1)], at)], context);
    return EMPTY;
  }
  return builtin(name)?.(args, at, context) ?? context.machine.run(argv, at, context.input);
}

/** With no `args`, the function is walked as if called from outside. */
export function callFunction(
  defined: ShellFunction,
  args: readonly Value[] | undefined,
  at: Location,
  context: Context,
  walk: Walk,
): Value {
  const { machine } = context;
  if (defined.running) {
    if (context.forked && !context.conditional) machine.add({ kind: 'exhaust', at, target: 'processes', from: [] });
    return derived(args ?? []);
  }
  defined.called = defined.running = true;
  const inner = changed(context, {
    source: defined.source,
    parameters: { values: args },
    forked: false,
    conditional: false,
    doubt: undefined,
  });
  const output = machine.descend(at, () => walk(defined.node.body, inner));
  defined.running = false;
  return output;
}
