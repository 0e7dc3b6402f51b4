import { derived, EMPTY, unknown, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { type Call, contentOf, parseArguments, type Program, type Programs } from './call.ts';

/** `e` runs a command, or with none the line itself. `w` writes a file, and `r` reads one. `s` puts text in. */
type SedAction = readonly [command: 'e' | 'w' | 'r' | 's', argument: string, replaces?: string];

/** The commands of a sed script that reach outside it or add text. */
function sedActions(script: string): SedAction[] {
  const actions: SedAction[] = [];
  let at = 0;
  const upTo = (end: string): string => {
    const start = at;
    while (at < script.length && script[at] !== end) at += script[at] === '\\' ? 2 : 1;
    at += 1;
    return script.slice(start, at - 1);
  };
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    const text = pattern.exec(script)?.[0] ?? '';
    at += text.length;
    return text;
  };
  const line = (): string => take(/[^\n]*/y).trim();
  while (at < script.length) {
    const command = script.charAt(at++);
    if (command === '/') upTo('/');
    else if (command === '\\') upTo(script.charAt(at++));
    else if ('aic'.includes(command)) actions.push(['s', upTo('\n').replace(/^\\\n?|^ +/, '')]);
    else if (command === '#') line();
    else if (':btT'.includes(command)) take(/[^;\n]*/y);
    else if (command === 'e') actions.push(['e', line()]);
    else if ('wW'.includes(command)) actions.push(['w', line()]);
    else if ('rR'.includes(command)) actions.push(['r', line()]);
    else if (command === 's' || command === 'y') {
      const delimiter = script.charAt(at++);
      const [pattern, replacement] = [upTo(delimiter), upTo(delimiter)];
      if (!take(/[\dgpiImMe]*/y).includes('e')) {
        actions.push(['s', replacement, pattern]);
        continue;
      }
      const built = replacement.replace(/\\\d|\\(.)|&/g, (_, escaped?: string) => escaped ?? HOLE);
      actions.push(['e', /^\^?\.[*+]\$?$/.test(pattern) ? built : built + HOLE]);
    }
  }
  return actions;
}

/** The text that sed's arguments put in, each with what it replaces, read as plain text and not as a pattern. */
export function sedEdits(args: readonly string[]): [old: string, now: string][] {
  const plain = (text: string): string => text.replace(/\\(.)/gs, (_, next: string) => (next === 'n' ? '\n' : next));
  const scripts = args.filter((word) => /^(?:s\W|[/$\d])/.test(word) && !/^[\w./-]*[^/gi]$/.test(word));
  return scripts.flatMap(sedActions).flatMap(([command, text, old = '']) => {
    const now = plain(text.replace(/(?<!\\)&/g, () => old));
    return command === 's' ? [[plain(old), now]] : [];
  });
}

/** The scripts in files, where their text is known. */
function stored({ machine }: Call, files: readonly Value[]): Value[] {
  return files.flatMap(({ text }) => machine.open(text) ?? []);
}

const sed: Program = (call) => {
  const { machine, at } = call;
  // An empty word after `-i` is the suffix that BSD's sed wants there.
  const args = call.args
    .filter(({ text }, index) => text !== '' || call.args[index - 1]?.text !== '-i')
    .map((value) => (/^-i./.test(value.text) && value.text !== '-ie' ? withText(value, '-i') : value));
  const { operands, has, all } = parseArguments(args, '-e -f -l --expression --file');
  const given = has('-e -f --expression --file');
  const scripts = given ? [...all('-e --expression'), ...stored(call, all('-f --file'))] : operands.slice(0, 1);
  const files = operands.slice(given ? 0 : 1);
  let read: Value | undefined;
  const content = (): Value => (read ??= derived([contentOf(call, files)]));
  const added = (has('--sandbox') ? [] : scripts).flatMap((script) =>
    sedActions(script.text).map(([command, argument]) => {
      if (command === 's') return EMPTY;
      const value = withText(script, argument);
      if (command === 'e') {
        const code = argument === '' ? contentOf(call, files) : value;
        return machine.evaluate(
          'shell',
          argument.includes(HOLE) ? { ...derived([code, content()]), text: argument } : code,
          at,
        );
      }
      if (command === 'r') return machine.read(value, at);
      if (!/^\/dev\/std(?:out|err)$/.test(argument)) machine.write(value, content(), at);
      return EMPTY;
    }),
  );
  if (!has('-i -I --in-place')) return derived([content(), ...scripts, ...added]);
  for (const file of files) machine.write(file, derived([...scripts, ...added]), at, true);
  return EMPTY;
};

const STRING = String.raw`"((?:[^"\\\n]|\\.){0,2000})"`;
const PRINT = String.raw`\bprintf?\b((?:[^;{}|>"\n]|"(?:[^"\\\n]|\\.){0,2000}"){0,300})`;
const AWK = {
  system: new RegExp(String.raw`\bsystem\s*\(\s*(?:sprintf\(\s*)?(?:${STRING}(\s*\))?|(\$0|[a-z_]\w*))`, 'gi'),
  pipeIn: new RegExp(String.raw`${STRING}\s*\|&?\s*getline`, 'g'),
  pipeOut: new RegExp(String.raw`${PRINT}\|&?\s*${STRING}`, 'g'),
  redirect: new RegExp(String.raw`${PRINT}(>>?)\s*\(?(ENVIRON\["HOME"\]\s*)?${STRING}`, 'g'),
  read: new RegExp(String.raw`\bgetline\b[\w ]{0,40}<\s*(ENVIRON\["HOME"\]\s*)?${STRING}`, 'g'),
  assignment: new RegExp(String.raw`\b(\w{1,40})\s*=\s*${STRING}`, 'g'),
};

/** Records what an awk program runs, writes and reads, and returns what that adds to its output. */
function awkEffects({ machine, at }: Call, script: Value, content: Value, variables: readonly Value[]): Value[] {
  const { text } = script;
  const string = (body: string): Value =>
    withText(
      script,
      body.replace(/\\(.)/g, (_, next: string) => (next === 'n' ? '\n' : next)),
    );
  const run = (code: Value, input?: Value): Value => machine.evaluate('shell', code, at, { input });
  const assigned = new Map(
    Array.from(text.matchAll(AWK.assignment), ([, name = '', body = '']) => [name, string(body)]),
  );
  for (const variable of variables)
    assigned.set(variable.text.split('=', 1)[0] ?? '', withText(variable, variable.text.replace(/^[^=]*=/, '')));
  const outputs: Value[] = [];
  for (const [, body, closed, name = ''] of text.matchAll(AWK.system)) {
    if (body !== undefined) outputs.push(run(string(closed ? body : body.replaceAll('%s', HOLE) + HOLE)));
    else outputs.push(run(name === '$0' ? content : (assigned.get(name) ?? derived([content]))));
  }
  for (const [, body = ''] of text.matchAll(AWK.pipeIn)) outputs.push(run(string(body)));
  for (const [, printed = '', body = ''] of text.matchAll(AWK.pipeOut)) {
    const only = /^\s*"([^"]*)"\s*$/.exec(printed)?.[1];
    outputs.push(run(string(body), only === undefined ? derived([content]) : string(only)));
  }
  for (const [, printed = '', , home, path = ''] of text.matchAll(AWK.redirect)) {
    // Within brackets it is a comparison.
    const isCompared = printed.split('(').length > printed.split(')').length;
    if (!isCompared && !path.startsWith('/dev/std'))
      machine.write(string(home ? `~${path}` : path), derived([content]), at, true);
  }
  for (const [, home, path = ''] of text.matchAll(AWK.read))
    outputs.push(machine.read(string(home ? `~${path}` : path), at));
  const [, host, port] = /\/inet\/tcp\/\d+\/([^/]+)\/(\d+)/.exec(text) ?? [];
  if (host && text.includes('getline'))
    run(unknown(machine.add({ kind: 'connect', at, target: `${host}:${port ?? ''}`, from: [], socket: true })));
  return outputs;
}

const awk: Program = (call) => {
  const { operands, has, all, last } = parseArguments(call.args, '-F -v -f -i -e --file --source --assign --include');
  const given = has('-f -e --file --source');
  const scripts = given ? [...all('-e --source'), ...stored(call, all('-f --file'))] : operands.slice(0, 1);
  const files = operands.slice(given ? 0 : 1);
  const content = contentOf(call, files);
  const variables = all('-v --assign');
  const added = scripts.flatMap((script) => awkEffects(call, script, content, variables));
  if (last('-i --include')?.text !== 'inplace') return derived([content, ...variables, ...added]);
  for (const file of files) call.machine.write(file, derived(added), call.at, true);
  return EMPTY;
};

/** The stream editors, whose scripts can run commands and write files. */
export const editors: Programs = { 'sed gsed': sed, 'awk gawk mawk nawk': awk };
