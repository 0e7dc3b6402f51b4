import { oneOf } from '../../text/word-list.ts';
import { identity } from '../code/machine/repeats.ts';
import { concat, derived, literal, originsOf, UNKNOWN } from '../values.ts';
import { type Analysis, HOLE, type Location, type Source, type Value } from '../vocabulary.ts';
import { notableWords } from '../widening.ts';
import { LOGIN, merged, type Operand, perform, variable } from './calls.ts';
import { isMark, splitAtCommas, statementsOf, type Token, tokenise } from './lexer.ts';
import { findRoutines, type Routine } from './routines.ts';

/** All names share one scope, and a name holds whatever it was ever given. */
export interface Walk {
  source: Source;
  analysis: Analysis;
  variables: Map<string, Operand>;
  routines: Map<string, Routine>;
  printed: Value[];
  /** Told of each text that the code spells out or puts together. */
  meet: (value: Value, at: Location) => void;
  /** The value of the latest call, which is what a block's parameters get. */
  latest: Operand;
  /** Tokens that may still be walked again for a call. */
  fuel: number;
  depth: number;
  /** Where the code inside a string stands. */
  carrier?: Token;
}

const MAX_DEPTH = 150;
const ASSIGNS = /^(?:=|:=|<-|[+.]=|\|\|=|<<)$/;
const JOINS = /^(?:[+.&~/]|\.\.)$/;
const INTERPOLATION =
  /\\\(([^()]{1,200})\)|\\(.)|[#$]\{([^{}]{1,500})\}|\{(\$?[a-z_][^{}]{0,200})\}|(\$\w+(?:\{[^{}]{1,100}\}|\[[^[\]]{1,100}\])?)/gi;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
const ENVIRONMENT = /^(?:_?ENV|_SERVER)(?:\.|$)|processInfo\.environment/;
const isKeyword =
  oneOf(`my our local let var val mut const final static if unless elsif while until for foreach return new await
  try defer go do then else and or not range set to in as end`);

function locate({ source, carrier }: Walk, first: Token, last = first): Location {
  return source.locate((carrier ?? first).start, (carrier ?? last).end);
}

export function walkBlock(tokens: readonly Token[], walk: Walk): Operand {
  return walkStatements(statementsOf(tokens), walk);
}

/** The value is that of the last statement, and of each that returns. */
function walkStatements(statements: readonly Token[][], walk: Walk): Operand {
  const values = statements.map((tokens) => statement(tokens, walk));
  return merged(values.filter((_, index) => index === values.length - 1 || statements[index]?.[0]?.text === 'return'));
}

function bind(name: string, value: Operand, { variables }: Walk): void {
  const earlier = variables.get(name);
  if (name !== 'err') variables.set(name, earlier ? { ...value, from: originsOf([value, earlier]) } : value);
}

const namesIn = (tokens: readonly Token[]): Token[] =>
  tokens.filter(({ kind, text }) => kind === 'name' && !isKeyword(text));

function statement(tokens: readonly Token[], walk: Walk): Operand {
  walk.fuel -= tokens.length;
  const index = tokens.findIndex(
    (token) =>
      isMark(token, ASSIGNS) ||
      (token.text === 'in' && tokens[0]?.text === 'for') ||
      (token.text === 'to' && tokens[0]?.text === 'set'),
  );
  if (index < 0) return merged(list(tokens, walk));
  const left = tokens.slice(0, index);
  const value = merged(list(tokens.slice(index + 1), walk));
  const [root] = namesIn(left);
  const isPart = left.some(
    (token, position) =>
      isMark(token, /^(?:\.|->)$/) || (token.items?.length && position > 0 && left[position - 1] === root),
  );
  if (root && (isPart || tokens[index]?.text === '<<')) {
    // What is put in a request or a file goes where that does.
    const receiver = merged(list(left, walk));
    const name = [...left, ...left.flatMap(({ items = [] }) => items)].map(({ text }) => text.toLowerCase()).join('.');
    const result = call(
      receiver.file ? 'write' : `${name}=`,
      receiver,
      [value],
      locate(walk, root, tokens.at(-1)),
      walk,
    );
    bind(root.text, result, walk);
    if (isPart) bind(namesIn(left).at(-1)?.text ?? '', value, walk);
    return value;
  }
  for (const part of splitAtCommas(left.flatMap((token) => token.items ?? token))) {
    const typed = part.findIndex((token) => isMark(token, /^:$/));
    const name = namesIn(typed < 0 ? part : part.slice(0, typed)).at(part[0]?.text === 'var' ? 0 : -1)?.text ?? '';
    const earlier = /^[+.]=/.test(tokens[index]?.text ?? '') ? walk.variables.get(name) : undefined;
    bind(name, earlier ? concat([earlier, value]) : value, walk);
  }
  return value;
}

function list(tokens: readonly Token[], walk: Walk): Operand[] {
  return expressions(splitAtCommas(tokens).reverse(), walk);
}

/** Takes the parts from the end of `waiting` until none is left. */
function expressions(waiting: Token[][], walk: Walk): Operand[] {
  const values: Operand[] = [];
  for (let part = waiting.pop(); part; part = waiting.pop()) values.push(expression(part, walk, waiting));
  return values;
}

/** `following` are the parts after the next commas, last first. A call with no brackets takes them. */
function expression(tokens: readonly Token[], walk: Walk, following: Token[][]): Operand {
  const [first] = tokens;
  if (!first) return UNKNOWN;
  if (walk.depth >= MAX_DEPTH) {
    walk.analysis.gap(locate(walk, first), 'limit');
    return UNKNOWN;
  }
  walk.depth += 1;
  const values: Operand[] = [];
  let joins = false;
  for (let at = 0; at < tokens.length;) {
    const token = tokens[at] ?? first;
    const bars = isMark(token, /^\|$/) ? tokens.slice(at + 1, at + 8).findIndex((next) => isMark(next, /^\|$/)) : -1;
    if (bars > 0 || (token.kind === 'name' && token.text === 'as')) {
      for (const { text } of namesIn(tokens.slice(at + 1, at + 1 + Math.max(bars, 1))))
        bind(text, values.at(-1) ?? walk.latest, walk);
      at += Math.max(bars, 0) + 2;
    } else if (token.kind === 'mark' || (token.kind === 'name' && isKeyword(token.text))) {
      joins = values.length > 0 && isMark(token, JOINS);
      at += 1;
    } else {
      const [value, next] = term(tokens, at, walk, following);
      const before = joins ? values.pop() : undefined;
      const whole = before
        ? { ...merged([before, value]), text: concat([before, value], tokens[at - 1]?.text === '/' ? '/' : '').text }
        : value;
      values.push(whole);
      if (!isMark(tokens[next], JOINS)) walk.meet(whole, locate(walk, token, tokens[next - 1]));
      [at, joins] = [next, false];
    }
  }
  walk.depth -= 1;
  const isLabelled = isMark(tokens[1], /^(?::|=>|=)$/);
  const value = merged(isLabelled && values.length > 1 ? values.slice(1) : values);
  if (isMark(tokens[1], ASSIGNS) && first.kind === 'name') bind(first.text, value, walk);
  const isLogin =
    (isLabelled || first.kind !== 'name') &&
    LOGIN.test(first.text.split(/[: ]/, 1)[0] ?? '') &&
    !first.text.includes('//');
  return isLogin ? { ...value, login: value.from } : value;
}

function group({ text, items = [] }: Token, walk: Walk): Operand {
  const statements = statementsOf(items);
  if (statements.length > 1 && text === '{') return walkStatements(statements, walk);
  const isStatement =
    items.some((token) => isMark(token, ASSIGNS)) && (text === '{' || splitAtCommas(items).length === 1);
  const values = isStatement ? [walkStatements(statements, walk)] : list(items, walk);
  return values.length > 1 ? { ...merged(values), items: values } : merged(values);
}

function template(token: Token, walk: Walk): Operand {
  const parts: Value[] = [];
  const { carrier } = walk;
  let end = 0;
  walk.carrier ??= token;
  for (const { 0: whole, 1: swift, 2: escaped, 3: marked, 4: braced, 5: bare, index } of token.text.matchAll(
    INTERPOLATION,
  )) {
    const unmarked = braced ?? bare;
    const name = /\w+/.exec(unmarked ?? '')?.[0] ?? '';
    const code = swift ?? marked ?? (walk.variables.has(name) || ENVIRONMENT.test(name) ? unmarked : undefined);
    const plain = literal(escaped ? (ESCAPES[escaped] ?? escaped) : whole);
    parts.push(
      literal(token.text.slice(end, index)),
      code ? walkBlock(tokenise(code, walk.source.language), walk) : plain,
    );
    end = index + whole.length;
  }
  walk.carrier = carrier;
  return concat([...parts, literal(token.text.slice(end))]);
}

function primary(token: Token, walk: Walk): Operand | undefined {
  switch (token.kind) {
    case 'group':
      return group(token, walk);
    case 'template':
      return template(token, walk);
    case 'command':
      return walk.analysis.evaluate('shell', template(token, walk), locate(walk, token));
    case 'name':
      return walk.variables.get(token.text);
    default:
      return literal(token.text);
  }
}

/** A value with the members and calls that follow it. Returns it with the place of the next token. */
function term(tokens: readonly Token[], start: number, walk: Walk, following: Token[][]): [Operand, number] {
  const first = tokens[start];
  if (!first) return [UNKNOWN, start + 1];
  const selects = /^(?:perl|php)$/.test(walk.source.language) ? /^(?:->|::)$/ : /^(?:\.|->|::|\?\.|:)$/;
  let value = primary(first, walk);
  let path = first.kind === 'name' ? first.text : '';
  let isPending = first.kind === 'name' && !value;
  let at = start + 1;
  const apply = (args: readonly Operand[]): Operand => {
    const place = locate(walk, first, tokens[at - 1]);
    if (ENVIRONMENT.test(path) && !/key$|include$/.test(path))
      return variable({ analysis: walk.analysis, at: place }, args[0]?.text ?? '*');
    const result = call(path, value, args, place, walk);
    // A method may keep what it is given.
    if (value && first.kind === 'name' && originsOf(args).length > 0)
      bind(first.text, { ...value, from: result.from }, walk);
    return result;
  };
  for (let token = tokens[at]; token; token = tokens[at]) {
    const [next, previous = first] = [tokens[at + 1], tokens[at - 1]];
    if (
      isMark(token, selects) &&
      next?.kind === 'name' &&
      (token.text !== ':' || (next.start === token.end && tokens[at + 2]?.items))
    ) {
      if (isPending && value) value = apply([]);
      [path, isPending] = [`${path.slice(-100)}.${next.text}`, true];
      at += 2;
    } else if (token.items && ((token.text === '(' && isPending) || token.start === previous.end)) {
      at += 1;
      const [key] = token.items;
      const isBareKey =
        token.text === '{' && token.items.length === 1 && key?.kind === 'name' && !walk.variables.has(key.text);
      const args = isBareKey
        ? [literal(key.text)]
        : token.text === '{'
          ? [group(token, walk)]
          : list(token.items, walk);
      value = isPending || !value ? apply(args) : { ...value, ...derived([value, ...args]), items: undefined };
      if (/(?:^|\.)f?open$/.test(path) && walk.source.language === 'perl')
        bind(namesIn(token.items)[0]?.text ?? '', value, walk);
      isPending = false;
    } else break;
  }
  if (!isPending) return [value ?? UNKNOWN, at];
  const next = tokens[at];
  const takesRest =
    next && next.kind !== 'mark' && next.text !== '{' && !isKeyword(next.text) && walk.depth < MAX_DEPTH / 4;
  if (!takesRest)
    return [
      value || path !== first.text || ENVIRONMENT.test(path) || walk.routines.has(path) ? apply([]) : UNKNOWN,
      at,
    ];
  const rest = tokens.slice(at);
  at = tokens.length;
  const isHandle = walk.source.language === 'perl' && /^(?:print|say)$/.test(path) && rest[1]?.kind !== 'mark';
  const own = isHandle ? [rest.slice(0, 1), rest.slice(1)] : [rest];
  following.push(...own.reverse());
  const result = apply(expressions(following, walk));
  if (path === 'open' && walk.source.language === 'perl') bind(namesIn(rest)[0]?.text ?? '', result, walk);
  return [result, at];
}

function call(
  path: string,
  receiver: Operand | undefined,
  args: readonly Operand[],
  at: Location,
  walk: Walk,
): Operand {
  const { analysis, source, printed } = walk;
  const routine = walk.routines.get(path.slice(path.lastIndexOf('.') + 1));
  const own = routine && !routine.running ? follow(routine, args, at, walk) : undefined;
  // A routine may share its name with a library's, so the table is asked as well.
  const name = path.toLowerCase().replaceAll('_', '');
  const result =
    own && !path.includes('.')
      ? own
      : perform({ analysis, language: source.language, at, name, receiver, args, printed });
  walk.latest = own && own !== result ? merged([own, result]) : result;
  return walk.latest;
}

function follow(routine: Routine, args: readonly Operand[], at: Location, walk: Walk): Operand {
  const hasNotableInput = args.some(({ text, from }) => from.length > 0 || /[/~]/.test(text));
  const given = hasNotableInput ? args.map(({ text, from }) => `${from.map(identity).join()} ${text}`).join('\0') : '';
  const known = routine.results.get(given);
  if (known) return known;
  if (walk.fuel < 0 || walk.depth > MAX_DEPTH / 2) {
    if (args.some(({ text, from }) => from.length > 0 || notableWords(text).length > 0)) walk.analysis.gap(at, 'limit');
    return derived(args);
  }
  for (const [index, name] of routine.parameters.entries()) walk.variables.set(name, args[index] ?? UNKNOWN);
  for (const name of ['_', 'shift']) walk.variables.set(name, args.length > 0 ? merged(args) : literal(HOLE));
  routine.running = true;
  const result = walkStatements(routine.body, walk);
  routine.running = false;
  routine.results.set(given, result);
  return result;
}

export function startWalk(source: Source, analysis: Analysis, tokens: readonly Token[], meet: Walk['meet']): Walk {
  const routines = findRoutines(tokens, source.text);
  const fuel = 10_000 + 4 * source.text.length;
  return { source, analysis, variables: new Map(), routines, printed: [], meet, latest: UNKNOWN, fuel, depth: 0 };
}
