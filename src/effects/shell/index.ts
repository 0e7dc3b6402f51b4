import { parse, type ParsedScript } from 'unbash';
import type { Machine } from '../machine.ts';
import type { Location, Source, Value } from '../vocabulary.ts';
import { callFunction } from './command.ts';
import { changed, type Context, locate, type Variables } from './context.ts';
import { walk, walkStatements } from './walk.ts';

/** How often parsing starts again after a line that is not shell. After that, each line is parsed by itself. */
const MAX_RESTARTS = 50;

function script(parsed: ParsedScript, context: Context): Value {
  const { source } = context;
  const [error] = parsed.errors ?? [];
  // Positions in a script between escaped backticks count in its own text.
  const inner =
    parsed.source === undefined
      ? context
      : changed(context, { source: { ...source, locate: () => source.locate(0, source.text.length) } });
  if (error) {
    const reason = /nest|depth/i.test(error.message) ? 'limit' : 'syntax';
    context.machine.gap(locate(inner, { pos: error.pos, end: error.pos }), reason);
  }
  return walkStatements(parsed.commands, inner);
}

/** A stray quote swallows the lines after it. A reader would still run those, so they are parsed again. */
function walkText(source: Source, context: Context, restarts = 0): Value {
  const parsed = parse(source.text);
  const output = script(parsed, changed(context, { source }));
  const [error] = parsed.errors ?? [];
  const next = error ? source.text.indexOf('\n', error.pos) + 1 : 0;
  if (next === 0 || parsed.commands.some(({ pos }) => pos >= next)) return output;
  const rest = source.text.slice(next);
  for (const { 0: text, index } of rest.matchAll(restarts < MAX_RESTARTS ? /[\s\S]+/g : /(?:\\\n|.)+/g)) {
    const locate = (start: number, end: number): Location => source.locate(start + next + index, end + next + index);
    const part = { ...source, text, locate };
    if (restarts < MAX_RESTARTS) walkText(part, context, restarts + 1);
    else script(parse(text), changed(context, { source: part }));
  }
  return output;
}

function include(source: Source, at: Location, context: Context): Value {
  return context.machine.descend(at, () => walkText(source, changed(context, { doubt: undefined })));
}

function inline({ text, from }: Value, at: Location, context: Context): Value {
  return include({ language: 'shell', text, file: at.file, locate: () => at, holes: from }, at, context);
}

/** The shell front end for one analysis. */
export function createShell(machine: Machine): (source: Source) => Value {
  const documents = new Map<string, Variables>();
  return (source) => {
    const isSnippet = (source.form ?? 'file') !== 'file';
    const variables = (isSnippet ? documents.get(source.file) : undefined) ?? { own: new Map() };
    if (isSnippet) documents.set(source.file, variables);
    const context: Context = {
      variables,
      functions: new Map(),
      aliases: new Map(),
      descriptors: new Map(),
      machine,
      source,
      parameters: { values: source.args },
      input: source.input,
      script,
      inline,
      include,
    };
    const output = walkText(source, context);
    const whole = source.locate(0, source.text.length);
    // What is defined and never called here is there for someone else to call.
    for (const defined of context.functions.values())
      if (!defined.called) callFunction(defined, undefined, whole, context, walk);
    for (const text of [...context.aliases.values()]) inline({ text, from: [] }, whole, context);
    return output;
  };
}
