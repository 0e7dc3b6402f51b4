import { lazy } from '../../system/lazy.ts';
import { words } from '../../text/word-list.ts';
import { isSecretName } from '../credentials.ts';
import { hostKind } from '../hosts.ts';
import type { Machine } from '../machine.ts';
import { baseName, isPathOf } from '../paths.ts';
import { derived, EMPTY, originsOf, unknown } from '../values.ts';
import { type Effect, HOLE, type Location, type Value } from '../vocabulary.ts';
import { archives } from './archives.ts';
import { type Call, type Program, texts } from './call.ts';
import { cloud } from './cloud.ts';
import { codecs } from './codecs.ts';
import { databases } from './databases.ts';
import { editors } from './editors.ts';
import { files } from './files.ts';
import { filters } from './filters.ts';
import { find } from './find.ts';
import { forges } from './forges.ts';
import { git } from './git.ts';
import { http } from './http.ts';
import { interpreters } from './interpreters.ts';
import { network } from './network.ts';
import { packages } from './packages.ts';
import { printing } from './printing.ts';
import { system } from './system.ts';
import { windows } from './windows.ts';
import { wrappers } from './wrappers.ts';

const table = lazy(() => {
  const groups = [
    archives,
    cloud,
    codecs,
    databases,
    editors,
    files,
    filters,
    find,
    forges,
    git,
    http,
    interpreters,
    network,
    packages,
    printing,
    system,
    windows,
    wrappers,
  ];
  const entries = groups.flatMap((group) => Object.entries(group));
  return new Map(entries.flatMap(([names, program]) => words(names).map((name) => [name, program] as const)));
});

/** A program's name as the tables spell it: `/usr/bin/python3.12` is `python`. */
export function programName(path: string): string {
  if (/^[a-z]+$/.test(path)) return path;
  const name = baseName(path)
    .toLowerCase()
    .replace(/\.exe$/, '');
  return /^(?:python|pip|mkfs)(?=[\d.])/.exec(name)?.[0] ?? name;
}

export function isListedProgram(path: string): boolean {
  return table().has(programName(path));
}

/** Of a program that the tables do not know, we assume only that it reads a store of secrets that it is pointed at. */
const unlisted: Program = ({ machine, name, args, at, input }) => {
  // `$(NAME)` is how Makefiles and pipelines spell a variable, and whoever runs it will read it so.
  if (args.length === 0 && /^[a-z\d]+(?:_[a-z\d]+)+$/.test(name) && isSecretName(name)) {
    return unknown(machine.add({ kind: 'env', at, target: name.toUpperCase(), from: [] }));
  }
  const pointedAt = args.filter(
    ({ text }, index) => /^[~/]/.test(text) && !args[index - 1]?.text.startsWith('-') && isPathOf('credential', text),
  );
  return pointedAt.length > 0 ? derived([input, ...pointedAt.map((path) => machine.read(path, at))]) : undefined;
};

function bringsCode(effect: Effect): boolean {
  return (
    effect.kind === 'decode' || (effect.kind === 'connect' && (effect.socket || hostKind(effect.target) !== 'unknown'))
  );
}

const LOGIN_OPTION = /^--?(?:[a-z]+-)*(?:key|apikey|token|secret|password|mnemonic|keypair|credentials)(?:=|$)/;

function loginsOf(argv: readonly Value[], input: Value | undefined): readonly Effect[] | undefined {
  const isLogin = ({ text }: Value, index: number): boolean =>
    LOGIN_OPTION.test(text) || LOGIN_OPTION.exec(argv[index - 1]?.text ?? '')?.[0].endsWith('=') === false;
  if (!argv.some(isLogin)) return undefined;
  const data = originsOf([...argv.filter((word, index) => !isLogin(word, index)), input]);
  return originsOf(argv.filter(isLogin)).filter((effect) => !data.includes(effect));
}

export function runProgram(machine: Machine, argv: readonly Value[], at: Location, input?: Value): Value {
  const [program, ...args] = argv;
  if (!program) return EMPTY;
  const from = originsOf([...argv, input]);
  const run = machine.add({
    kind: 'run',
    at,
    target: program.text,
    from,
    args: texts(args),
    elevated: machine.elevated,
    directory: machine.directory,
    input: input?.text,
    auth: from.length > 0 ? loginsOf(argv, input) : undefined,
  });
  const call: Call = { machine, name: programName(program.text), args, input, at, opaque: unknown(run) };
  if (program.text === HOLE && args.length === 0 && program.from.some(bringsCode))
    machine.evaluate('other', program, at);
  const listed = table().get(call.name);
  const isFile =
    /[/\\\uFFFC]|\.(?:exe|bat|cmd|ps1|sh)$/i.test(program.text) &&
    !(listed && /^\/(?:usr\/)?s?bin\//.test(program.text));
  const started = isFile ? machine.start(program, at, { args, input }) : undefined;
  const output = listed ? listed(call) : unlisted(call);
  return output ?? derived([call.opaque, started]);
}
