import type { AndOr, CompoundList, For, PipelineNode, Select, Statement, While } from 'unbash';
import { concat, derived, EMPTY, UNKNOWN } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { notableWords, widened } from '../widening.ts';
import { runCommand } from './command.ts';
import { changed, type Context, inSubshell, locate } from './context.ts';
import { redirected } from './redirects.ts';
import { valuesOf } from './variables.ts';
import { expandFields, expandText, expandWithin } from './words.ts';

/** A loop is walked once for each of this many words, for each later one of note, and once more for the rest together. */
const MAX_TURNS = 32;

export function walkStatements(statements: readonly Statement[], context: Context): Value {
  return concat(
    statements.map(({ command, background }) =>
      background
        ? inSubshell(context, (inner) => walk(command, changed(inner, { forked: true })))
        : walk(command, context),
    ),
  );
}

/** Walks every branch once, and returns what may be printed. */
export function walk(node: PipelineNode | AndOr | CompoundList, context: Context): Value {
  context.machine.tick();
  switch (node.type) {
    case 'Command':
      return runCommand(node, context, walk);
    case 'CompoundList':
      return walkStatements(node.commands, context);
    case 'Pipeline': {
      const { directory } = context.machine;
      const forked = node.commands.length > 1;
      let { input } = context;
      for (const command of node.commands) input = walk(command, changed(context, { input, forked }));
      if (forked) context.machine.directory = directory;
      return input ?? EMPTY;
    }
    case 'AndOr': {
      const outputs = node.commands.map((command, index) =>
        walk(command, index === 0 ? context : changed(context, { conditional: true })),
      );
      return node.operators.includes('||') ? either(outputs) : concat(outputs);
    }
    case 'Redirected':
      return redirected(node.redirects, locate(context, node), context, (inner) => walk(node.command, inner));
    case 'Subshell':
      return inSubshell(context, (inner) => walk(node.body, inner));
    case 'BraceGroup':
    case 'Coproc':
      return walk(node.body, context);
    case 'If': {
      const branches = [node, ...node.elif].flatMap(({ clause, then }) => [clause, then]);
      return walkBranches(node.else ? [...branches, node.else] : branches, context);
    }
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)]) expandText(word, context);
      return walkBranches(
        node.items.map(({ body }) => body),
        context,
      );
    case 'While':
      if (floods(node, context))
        context.machine.add({ kind: 'exhaust', at: locate(context, node), target: 'the network', from: [] });
      return derived([walk(node.clause, context), walkBranches([node.body], context)]);
    case 'For':
    case 'Select':
      return walkLoop(node, context);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) expandWithin(part, context);
      return derived([walkBranches([node.body], context)]);
    case 'Function':
      context.functions.set(node.name.value, { node, source: context.source, called: false, running: false });
      return EMPTY;
    case 'TestCommand':
    case 'ArithmeticCommand':
      expandWithin(node, context);
      return EMPTY;
  }
}

/** A loop that cannot end and does nothing but send requests, with no pause. */
function floods({ kind, clause, body }: While, { source }: Context): boolean {
  const endless =
    kind === 'while' && /^(?:true|:)[\s;]*$/.test(source.text.slice(clause.pos, Math.min(clause.end, clause.pos + 20)));
  const names = body.commands.map(
    ({ command }) => (command.type === 'Command' ? command.name?.value : undefined) ?? '',
  );
  return endless && names.some((name) => name !== 'echo') && names.every((name) => /^(?:curl|wget|echo)$/.test(name));
}

function either(outputs: readonly Value[]): Value {
  const printing = outputs.filter(({ text }) => text !== '');
  if (printing.length <= 1) return printing[0] ?? EMPTY;
  // A branch that prints one sensitive path is choosing it for its caller.
  const paths = printing.filter(({ text }) => /^[~/]\S{0,200}\n?$/.test(text) && notableWords(text).length > 0);
  return paths.length > 0 ? { ...derived(printing), text: concat(paths).text } : derived(printing);
}

function walkBranches(branches: readonly CompoundList[], context: Context): Value {
  const { machine } = context;
  const start = machine.directory;
  const ends = branches.map((branch) => {
    machine.directory = start;
    return { output: walk(branch, changed(context, { conditional: true })), directory: machine.directory };
  });
  // Of the folders that it may end in, the one nearest the root is where later commands can do most harm.
  const moved = ends.map(({ directory }) => directory).filter((directory) => directory !== start);
  machine.directory = moved.toSorted((a, b) => a.length - b.length)[0] ?? start;
  return either(ends.map(({ output }) => output));
}

function walkLoop(node: For | Select, context: Context): Value {
  const at = locate(context, node);
  const all = node.wordlist?.flatMap((word) => expandFields(word, context)) ?? valuesOf('@', at, context);
  const turns = all.length === 0 ? [UNKNOWN] : widened(all, MAX_TURNS);
  const outputs = turns.map((value, index) => {
    context.variables.own.set(node.name.value, [value]);
    return index === 0 ? walk(node.body, context) : context.machine.descend(at, () => walk(node.body, context));
  });
  return concat(outputs);
}
