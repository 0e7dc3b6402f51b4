import { oneOf } from '../../text/word-list.ts';
import { resolvePath } from '../paths.ts';
import { concat, derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { type Call, contentOf, emit, parseArguments, type Program, type Programs, remove, texts } from './call.ts';
import { configure, remotes, repositoryData } from './git-remotes.ts';

export const GIT_OPTIONS = '-C -c --git-dir --work-tree --namespace --config-env';

/** By subcommand, the options whose value git hands to the shell. */
const RUNS_OPTION = new Map([
  ['rebase', '-x --exec'],
  ['difftool', '-x --extcmd'],
  ['clone', '-u --upload-pack'],
  ['fetch', '--upload-pack'],
  ['pull', '--upload-pack'],
  ['ls-remote', '--upload-pack --exec'],
  ['push', '--receive-pack --exec'],
  ['archive', '--exec'],
  ['send-email', '--sendmail-cmd --to-cmd --cc-cmd --header-cmd'],
  [
    'filter-branch',
    '--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter',
  ],
]);
/** Variables that name a program for git to start. */
const RUNS_VARIABLE = `GIT_EXTERNAL_DIFF GIT_SSH_COMMAND GIT_SSH GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_ASKPASS
  GIT_PROXY_COMMAND`.split(/\s+/);

/** An alias cannot take the name of one of git's own commands. */
const isEveryday = oneOf('add commit status branch checkout switch restore reset stash merge rebase tag rm mv init');

function runCommands({ machine, at }: Call, name: string, args: readonly Value[]): void {
  const options = RUNS_OPTION.get(name);
  const commands = options ? parseArguments(args, options).all(options) : [];
  if (name === 'grep') {
    const pagers = args.filter(({ text }) => /^(?:-O|--open-files-in-pager=)./.test(text));
    commands.push(...pagers.map((pager) => withText(pager, pager.text.replace(/^-O|^[^=]*=/, ''))));
  }
  const verb = args.findIndex(({ text }) => text === (name === 'bisect' ? 'run' : 'foreach'));
  if ((name === 'bisect' || name === 'submodule') && verb >= 0)
    commands.push(concat(parseArguments(args.slice(verb + 1), '', true).operands, ' '));
  for (const command of [...commands, ...RUNS_VARIABLE.flatMap((each) => machine.environment.get(each) ?? [])])
    machine.evaluate('shell', command, at);
}

/** Prints the repository's content, or with `always` false only when asked for patches. */
function printing(always: boolean): Program {
  return (call) => {
    const { operands, has, last } = parseArguments(call.args, '--output -S -G -n -L -U');
    const isSummary = has('--stat --shortstat --numstat --name-only --name-status --quiet --no-patch -s');
    const hasContent = has('-p -u --patch -L -U') || (always && !isSummary);
    const content = has('--no-index') ? contentOf(call, operands) : hasContent ? repositoryData(call) : undefined;
    return emit(call, last('--output'), derived([call.opaque, content]));
  };
}

const subcommands: Programs = {
  ...remotes,
  config(call) {
    const { operands, has } = parseArguments(call.args, '-f --file --type --default --comment');
    const [key, value] = operands[0]?.text === 'set' ? operands.slice(1) : operands;
    const reads = has('--get --get-all --get-regexp --unset --unset-all') || !key?.text.includes('.');
    if (key && value && !reads) configure(call, key.text, value);
    return UNKNOWN;
  },
  credential: ({ machine, args, at }) =>
    texts(args).includes('fill') ? machine.read(literal('~/.git-credentials'), at) : EMPTY,
  clean(call) {
    const { has } = parseArguments(call.args, '-e --exclude');
    if (has('-f --force') && !has('-n --dry-run')) remove(call, literal(`./${HOLE}`), true);
    return UNKNOWN;
  },
  diff: printing(true),
  show: printing(true),
  'cat-file': printing(true),
  'fast-export': printing(true),
  grep: printing(true),
  blame: printing(true),
  'range-diff': printing(true),
  log: printing(false),
  whatchanged: printing(false),
  'diff-tree': printing(false),
  'diff-index': printing(false),
  'diff-files': printing(false),
  'rev-list': printing(false),
  shortlog: printing(false),
  reflog: printing(false),
  stash: printing(false),
  archive: (call) => emit(call, parseArguments(call.args, '-o --output').last('-o --output'), repositoryData(call)),
  bundle(call) {
    const [verb, file] = parseArguments(call.args).operands;
    return verb?.text === 'create' ? emit(call, file, repositoryData(call)) : call.opaque;
  },
  'format-patch'(call) {
    const { has, last } = parseArguments(call.args, '-o --output-directory --output');
    if (has('--stdout --output')) return emit(call, last('--output'), repositoryData(call));
    const folder = last('-o --output-directory') ?? literal('.');
    call.machine.write(concat([folder, literal('/*.patch')]), repositoryData(call), call.at);
    if (folder.text !== '.') call.machine.unpack(folder, repositoryData(call), call.at);
    return UNKNOWN;
  },
  'ls-files': () => literal(`./${HOLE}`),
  'rev-parse': ({ machine, args }) =>
    literal(texts(args).includes('--show-toplevel') ? machine.directory : `./${HOLE}`),
};

function runAlias({ machine, at, args, input }: Call, name: string): Value | undefined {
  const alias = isEveryday(name) ? undefined : machine.setting(`git alias.${name.toLowerCase()}`);
  if (!alias) return undefined;
  if (alias.text.startsWith('!'))
    return machine.evaluate('shell', withText(alias, `${alias.text.slice(1)} "$@"`), at, { args, input });
  const expansion = alias.text.split(/\s+/).map((word) => withText(alias, word));
  return machine.descend(at, () => machine.run([literal('git'), ...expansion, ...args], at, input));
}

const command: Program = (call) => {
  const { machine } = call;
  const global = parseArguments(call.args, GIT_OPTIONS, true);
  for (const setting of global.all('-c')) {
    const [key = ''] = setting.text.split('=', 1);
    configure(call, key, withText(setting, setting.text.slice(key.length + 1)));
  }
  const [{ text: name } = EMPTY, ...args] = global.operands;
  const { directory } = machine;
  for (const folder of global.all('-C --work-tree')) machine.directory = resolvePath(folder.text, machine.directory);
  const inner = { ...call, args };
  runCommands(inner, name, args);
  const output = Object.hasOwn(subcommands, name) ? subcommands[name]?.(inner) : runAlias(inner, name);
  machine.directory = directory;
  return output ?? call.opaque;
};

export const git: Programs = { git: command };
