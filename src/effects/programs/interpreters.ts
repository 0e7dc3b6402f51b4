import { isParsed, languageNamed } from '../scripts.ts';
import { concat, derived, EMPTY, literal, unknown, UNKNOWN, withText } from '../values.ts';
import type { Language, Value } from '../vocabulary.ts';
import { type Call, contentOf, parseArguments, type Program, type Programs, texts } from './call.ts';
import { runtimePackages } from './node-packages.ts';

/** Runs the script that the operands name, or standard input where they name none. */
function runScript(call: Call, language: Language | 'other', operands: readonly Value[]): Value {
  const { machine, at, input } = call;
  const [script, ...args] = operands;
  if (script && script.text !== '-' && script.text !== '/dev/stdin')
    return derived([machine.start(script, at, { args, input }, language), call.opaque]);
  return input ? runCode({ ...call, input: EMPTY }, language, input, args) : UNKNOWN;
}

function runCode(call: Call, language: Language | 'other', code: Value, args: readonly Value[]): Value {
  const { machine } = call;
  const { elevated } = machine;
  machine.elevated ||= call.name === 'osascript' && code.text.includes('with administrator privileges');
  const output = machine.evaluate(language, code, call.at, { args, input: call.input });
  machine.elevated = elevated;
  return isParsed(language) ? output : derived([output, call.opaque]);
}

const shell: Program = (call) => {
  const { operands, has } = parseArguments(call.args, '-o -O --rcfile --init-file', true);
  const [code] = operands;
  if (has('-n --version')) return UNKNOWN;
  if (has('-c') && code)
    return call.machine.evaluate('shell', code, call.at, {
      zero: operands[1],
      args: operands.slice(2),
      input: call.input,
    });
  return runScript(call, 'shell', has('-s') ? [literal('-'), ...operands] : operands);
};

const python: Program = (call) => {
  const { machine, at, args } = call;
  const index = args.findIndex(
    ({ text }, position) =>
      /^-[A-Za-z]*[cm]/.test(text) || (!text.startsWith('-') && !/^-[WX]$/.test(args[position - 1]?.text ?? '')),
  );
  const option = args[index] ?? EMPTY;
  const [, letter, attached] = /^-[A-Zabd-ln-z]*([cm])([\s\S]*)/.exec(option.text) ?? [];
  if (!letter)
    return parseArguments(args).has('-V --version') && index < 0
      ? UNKNOWN
      : runScript(call, 'python', parseArguments(args, '-W -X', true).operands);
  const [value = EMPTY, ...rest] = attached
    ? [withText(option, attached), ...args.slice(index + 1)]
    : args.slice(index + 1);
  if (letter === 'c') return runCode(call, 'python', value, rest);
  if (/^(?:pip|base64|uv|pipx|poetry|pdm|pipenv|twine|taintline)$/.test(value.text))
    return machine.run([value, ...rest], at, call.input);
  machine.follows(`${value.text.replaceAll('.', '/')}.py`);
  const files =
    value.text === 'json.tool'
      ? parseArguments(rest)
          .operands.slice(0, 1)
          .map((file) => machine.read(file, at))
      : [];
  return derived([call.input, ...files]);
};

function interpreter(language: Language | 'other', codeOptions: string, valued = ''): Program {
  return (call) => {
    const { operands, all, has } = parseArguments(call.args, `${codeOptions} ${valued}`, true);
    if (has('--version --check --test')) return UNKNOWN;
    const code = all(codeOptions);
    if (code.length === 0) return runScript(call, language, operands);
    const edits = !isParsed(language) && call.args.some(({ text }) => /^-[0lnpa]*i/.test(text));
    if (edits) for (const file of operands) call.machine.write(file, derived(code), call.at, true);
    const filters = !isParsed(language) && !edits && has('-p -n');
    const output = runCode(call, language, concat(code, '\n'), operands);
    return filters ? derived([output, contentOf(call, operands)]) : output;
  };
}

const runtime: Program = (call) => {
  const { operands } = parseArguments(call.args, '', true);
  const [command, ...rest] = operands;
  const [first, ...args] = parseArguments(rest, '', true).operands;
  if (command?.text === 'eval' && first) return runCode(call, 'typescript', first, args);
  const managed = runtimePackages(call);
  if (managed) return managed;
  if (command?.text === 'run' && first?.text.startsWith('http')) {
    return runCode(
      call,
      'other',
      unknown(call.machine.add({ kind: 'connect', at: call.at, target: first.text, from: first.from, socket: false })),
      args,
    );
  }
  return interpreter('typescript', '-e --eval')({ ...call, args: command?.text === 'run' ? rest : call.args });
};

const powershell: Program = (call) => {
  const { machine, args, at } = call;
  const flags = texts(args).map((text) => text.toLowerCase().replace(/^\//, '-'));
  const find = (name: string): number => flags.findIndex((flag) => flag.length > 1 && name.startsWith(flag));
  const encoded = args[Math.max(find('-encodedcommand'), flags.indexOf('-ec')) + 1 || args.length];
  if (encoded) return runCode(call, 'powershell', machine.decode('base64-utf16', encoded, at), []);
  if (find('-file') >= 0) return runScript(call, 'powershell', args.slice(find('-file') + 1));
  const takesValue = /^-(?:ex\w*|ep|w\w*|version|configurationname)$/;
  const start =
    find('-command') + 1 ||
    flags.findIndex((flag, index) => !flag.startsWith('-') && !takesValue.test(flags[index - 1] ?? ''));
  const code = start < 0 ? [] : args.slice(start);
  return code.length === 0 || /^-$|^\S+\.ps1$/.test(code[0]?.text ?? '')
    ? runScript(call, 'powershell', code)
    : runCode(call, 'powershell', concat(code, ' '), []);
};

export const interpreters: Programs = {
  'sh bash zsh dash ksh ash mksh fish csh tcsh': shell,
  'python pypy pypy3 py pythonw ipython': python,
  'node nodejs tsx ts-node': (call) =>
    interpreter(
      languageNamed(call.name) ?? 'javascript',
      '-e -p -pe --eval --print',
      '-r --require --import --loader',
    )(call),
  'bun deno': runtime,
  'powershell pwsh': powershell,
  perl: interpreter('perl', '-e -E', '-I -M'),
  'ruby jruby': interpreter('ruby', '-e', '-I -r'),
  'lua luajit rscript osascript julia elixir groovy swift tclsh': interpreter('generic', '-e -E', '-l'),
  php: interpreter('php', '-r', '-d -S -t'),
  java(call) {
    const jar = parseArguments(call.args, '-jar -cp').last('-jar');
    return jar && runScript(call, 'other', [jar]);
  },
  'open xdg-open installer msiexec hdiutil'({ machine, args, at }) {
    const programs = args.filter(
      ({ text }) => /\.(?:app|dmg|pkg|command|msi|exe|appimage)$/i.test(text) && !text.includes('://'),
    );
    for (const program of programs) machine.start(program, at, {}, 'other');
    for (const { text, from } of args.filter((value) => /^https?:/.test(value.text))) {
      const response = unknown(machine.add({ kind: 'connect', at, target: text, from, socket: false }));
      if (/\.msi$/i.test(text)) machine.evaluate('other', response, at);
    }
    return UNKNOWN;
  },
};
