import { oneOf } from '../../text/word-list.ts';
import { sourceOf } from '../analyse.ts';
import { drive } from '../driver.ts';
import { ofKind } from '../flows.ts';
import { type Arguments, parseArguments, texts } from '../programs/call.ts';
import { programName } from '../programs/index.ts';
import { literal } from '../values.ts';
import { type EffectOfKind, HOLE } from '../vocabulary.ts';
import { after, type Command } from './phrases.ts';

export function optionsOf(args: readonly string[], valued = '', stop = false): Arguments {
  return parseArguments(args.map(literal), valued, stop);
}

const CONTAINER = `-e -u -w -v -p -l -h -m --env --env-file --user --workdir --volume --publish --name --network --net --index
  --entrypoint --label --mount --platform --add-host --link --memory`;
const SSH = '-i -p -o -l -L -R -D -F -J -b -c -E -S -W';

/** Programs, the words after which a command follows, the options on the way, and how many operands come first. */
type Launcher = readonly [programs: string, phrase: string, valued?: string, skipped?: number];

const LOCAL: readonly Launcher[] = [
  ['npx bunx pnpx uvx', '', '-p --package --from --with'],
  ['npm pnpm yarn bun', 'exec|dlx|x', '-p --package'],
  ['pnpm yarn bun', '', '-C -F --filter --dir --cwd'],
  ['bundle composer rbenv pyenv asdf mise', 'exec'],
  [
    'poetry pipenv uv pdm hatch rye pipx conda pixi railway doppler op infisical devbox',
    'run',
    '-n -e -s --with --env-file',
  ],
  ['dotenv dotenvx env-cmd cross-env spring', '', '-e -f -c'],
  ['aws-vault direnv', 'exec', '', 1],
  ['python py php ruby node tsx ts-node', '', '-r -d -W -X --require --import'],
  ['sail symfony ddev lando', ''],
  ['rtk', 'proxy'],
  ['rtk', ''],
];
const REMOTE: readonly Launcher[] = [
  ['docker podman nerdctl', 'exec|run', CONTAINER, 1],
  ['docker podman nerdctl', 'compose|container exec|run', CONTAINER, 1],
  ['docker-compose podman-compose', 'exec|run', CONTAINER, 1],
  ['kubectl oc', 'exec|rsh|run', '-n -c --namespace --container --context --image', 1],
  ['heroku', 'run', '-a -r --app --remote'],
  ['ssh', '', SSH, 1],
];
/** Programs whose `ssh` subcommand takes the command as an option. */
const COMMAND_OPTIONS = new Map([
  ['fly', '-C --command'],
  ['flyctl', '-C --command'],
  ['gcloud', '--command'],
  ['vagrant', '-c --command'],
]);
const MAX_DEPTH = 4;
/** `python manage.py` is `manage`, and `node_modules/typeorm/cli.js` is `typeorm`. */
const toolName = (path: string): string =>
  programName(/node_modules\/(?!\.bin)([^/]+)/.exec(path)?.[1] ?? path.replace(/\b@[^/]*$/, '')).replace(
    /\.(?:py|rb|php|phar|cmd|bat|sh)$/,
    '',
  );
const launches = oneOf(
  [...LOCAL, ...REMOTE]
    .map(([programs]) => programs)
    .concat([...COMMAND_OPTIONS.keys()])
    .join(' '),
);

function launched(table: readonly Launcher[], { name, args }: Command): string[] | undefined {
  for (const [programs, phrase, valued, skipped = 0] of table) {
    const rest = programs.split(' ').includes(name) ? after(args, phrase) : undefined;
    if (!rest) continue;
    const operands = texts(optionsOf(rest, valued, true).operands).slice(skipped);
    return skipped > 0 ? texts(optionsOf(operands, valued, true).operands) : operands;
  }
  return undefined;
}

const quoted = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** The commands of a line that another machine's shell gets. */
function remoteCommands(line: string, input: string | undefined, depth: number): Command[] {
  const source = { ...sourceOf(line), input: input === undefined ? undefined : literal(input) };
  return ofKind(drive([source], new Map(), HOLE, {}).effects, 'run').flatMap(({ target, args, input }) =>
    unwrap({ name: toolName(target), args, input, remote: true }, depth + 1),
  );
}

function unwrap(command: Command, depth: number): Command[] {
  if (depth >= MAX_DEPTH || !launches(command.name)) return [command];
  const option = COMMAND_OPTIONS.get(command.name);
  const given = option && command.args.includes('ssh') ? optionsOf(command.args, option).last(option) : undefined;
  if (given) return [command, ...remoteCommands(given.text, command.input, depth)];
  const sent = launched(REMOTE, command);
  if (sent) {
    // ssh and Heroku join their words for a shell. A container gets them as they are.
    const line = (command.name === 'ssh' || command.name === 'heroku' ? sent : sent.map(quoted)).join(' ');
    return [command, ...remoteCommands(line || 'sh', command.input, depth)];
  }
  const [program, ...args] = launched(LOCAL, command) ?? [];
  return program ? [command, ...unwrap({ ...command, name: toolName(program), args }, depth + 1)] : [command];
}

/** The program that an effect starts, and those that it starts in turn, here or elsewhere. */
export function commandsOf({ target, args, input }: EffectOfKind<'run'>): Command[] {
  return unwrap({ name: toolName(target), args, input, remote: false }, 0).filter(({ args }) => !isRehearsal(args));
}

const REHEARSAL =
  /^--(?:help|dry-?run(?:=(?:true|client|server))?|pretend|preview-only|what-?if|generate-cli-skeleton)$/i;

/** It only says what it would do. What follows `--` is another program's, and a word after `-m` or its like is a value. */
function isRehearsal(args: readonly string[]): boolean {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const isValue = (index: number): boolean =>
    /^(?:-[mbte]|--(?:message|body|title|notes|exclude))$/.test(own[index - 1] ?? '');
  return !own.includes('--no-dry-run') && own.some((word, index) => REHEARSAL.test(word) && !isValue(index));
}
