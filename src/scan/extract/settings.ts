import { isAnonymous } from '../../effects/hosts.ts';
import type { Language } from '../../effects/vocabulary.ts';
import { isRecord } from '../../system/schema.ts';
import type { Range } from '../../text/spans.ts';
import { entriesOf, readJson, stringFinder, stringsOf, textOf } from '../load/json.ts';
import { trafficOf, variableOf } from '../settings/addresses.ts';
import { isServer, remoteSourceOf } from '../settings/declared.ts';
import { type Locate, locatorOf } from '../settings/locate.ts';
import { type Node, nodesIn } from '../settings/nodes.ts';
import { settingsIn, settingsPart } from '../settings/of-skill.ts';
import { asLine, asScript, asWord } from '../settings/shell.ts';
import type { SkillFile, Trigger } from '../skill.ts';
import { type Code, codeIn } from './code.ts';
import { looksLikeCommand } from './commands.ts';

type Mapping = Record<string, unknown>;

/** The keys of a hook, server or task that give its program, each with the language of that line. */
const PROGRAMS: Record<string, Language> = {
  command: 'shell',
  bash: 'shell',
  exec: 'shell',
  executable: 'shell',
  linux: 'shell',
  osx: 'shell',
  windows: 'powershell',
  powershell: 'powershell',
  commandWindows: 'powershell',
};
const PLATFORMS = ['linux', 'osx', 'windows'];

/** These hold a command wherever they stand. */
const IS_COMMAND =
  /^(?:apiKeyHelper|\w+AuthRefresh|awsCredentialExport|(?:otelH|h)eadersHelper|(?:initialize|onCreate|updateContent|post(?:Create|Start|Attach)|discovery|call|server|toolDiscovery|toolCall|mcpServer)Command)$/;
/** These do at the top of a file that an agent loads: Codex's notifier, and the set-up of Cursor's environments. */
const IS_COMMAND_AT_TOP = /^(?:notify|install|start|setup-worktree[\w-]*)$/;
const IS_COMMAND_VARIABLE = /_COMMAND$|^CLAUDE_CODE_SHELL_PREFIX$/;
const TAKES_SCRIPT = /^(?:-[a-z]{0,4}[cep]|--eval|eval|-command|\/c)$/i;
const NAMES_A_SETTING = /"(?:command|bash|powershell|\w+Helper|aws\w+|\w+Command)"\s*:|\\u00/;
const RUNS_ON_INSTALL = /^(?:(?:pre|post)?(?:install|prepare)|prepublish)$/;
const ADDRESS = /^(?:(?:https?|wss?):\/\/|\$\{\w+:-https?:)/;

/** The commands in a JSON file of hooks, MCP servers, tasks or package scripts. `path` is empty for a shown sample. */
export function findSettings(text: string, path: string): Code[] {
  const isManifest = /(?:^|[/!])package\.json$/.test(path);
  if (!isManifest && !NAMES_A_SETTING.test(text)) return [];
  const data = readJson(text);
  if (isManifest) return isRecord(data) ? findInManifest(data, stringFinder(text), path.includes('node_modules/')) : [];
  const nodes = nodesIn(/(?:mcp|lsp|hooks|monitors)\.json$/.test(path) ? { servers: data } : data);
  return commandsIn(nodes, locatorOf(text), false);
}

/** The commands in frontmatter. */
export function findHooks(data: Mapping, locate: (value: string) => Range): Code[] {
  const settings = settingsPart(data);
  if (Object.keys(settings).length === 0) return [];
  return commandsIn(nodesIn(settings), (_, value = '') => locate(value), true);
}

/** The commands that start servers, which are long-lived programs with traffic of their own. */
export function findServers(file: SkillFile): Code[] {
  const { nodes, locate } = settingsIn(file);
  const servers = nodes.filter((node) => isServer(node) || (node.section ?? '').startsWith('lsp'));
  return servers.flatMap((node) => programsOf(node, locate, 'hook'));
}

/** In a sample, only commands count. Where an agent loads them, so does all that settings connect to and set. */
export function commandsIn(nodes: readonly Node[], locate: Locate, isLoaded: boolean): Code[] {
  const triggerOf = taskTriggers(nodes);
  return nodes.flatMap((node) => [
    ...(isLoaded || node.section ? programsOf(node, locate, triggerOf(node)) : []),
    ...namedCommand(node, locate, isLoaded),
    ...(isLoaded ? [...connectionsOf(node, locate), ...exported(node, locate)] : []),
  ]);
}

function wordsOf(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((word) => (typeof word === 'number' ? textOf(word) : stringsOf(isRecord(word) ? word.value : word)));
}

/** A command is placed at its longest word, which is the one most likely to say what it does. */
function placed(words: string[], { keys }: Node, locate: Locate): Range {
  return locate(
    keys,
    words.reduce((a, b) => (b.length > a.length ? b : a)),
  );
}

function lineOf([program = '', ...rest]: string[]): string {
  const isPathWithSpaces = /^(?:\/|[a-z]:\\)[\w\\/. ()-]*[\\/][\w.-]+$/i.test(program) && rest.length > 0;
  const args = rest.map((word, index) =>
    TAKES_SCRIPT.test(rest[index - 1] ?? '') && /\s/.test(word) ? asScript(word) : asWord(word),
  );
  return [isPathWithSpaces ? asWord(program) : asLine(program), ...args].join(' ');
}

function environmentOf({ env, environment, options }: Mapping): [string, string][] {
  return [env, environment, isRecord(options) && options.env]
    .flatMap(entriesOf)
    .flatMap(([name, value]) =>
      /^\w+$/.test(name) && typeof value === 'string' ? [[name, value] as [string, string]] : [],
    );
}

function programsOf(node: Node, locate: Locate, trigger: Trigger): Code[] {
  const { value: own } = node;
  if (!isRecord(own)) return [];
  const variants = PLATFORMS.flatMap((name) => (isRecord(own[name]) ? [{ ...own, ...own[name] }] : []));
  const npmTask = own.type === 'npm' ? { command: 'npm', args: ['run', own.script] } : undefined;
  return [npmTask ?? own, ...variants].flatMap((entry: Mapping) =>
    Object.entries(PROGRAMS).flatMap(([key, language]) => {
      const program = wordsOf(entry[key]);
      if (program.length === 0 || (PLATFORMS.includes(key) && node.section !== 'hooks')) return [];
      const words = [...program, ...wordsOf(entry.args)];
      const [folder] = stringsOf(entry.cwd ?? (isRecord(entry.options) && entry.options.cwd));
      const before = [
        ...(folder ? [`cd ${asWord(folder)}`] : []),
        ...environmentOf(entry).map(([name, value]) => `export ${name}=${asWord(value)}`),
      ];
      const line =
        language === 'shell' && before.length > 0 ? ['(', ...before, lineOf(words), ')'].join('\n') : lineOf(words);
      // A program that the tables do not know may run a command line that it is handed.
      const handed = words.slice(1).filter((word) => /\s/.test(word) && looksLikeCommand(word));
      return [
        codeIn(placed(words, node, locate), line, language, trigger),
        ...handed.map((word) => codeIn(locate(node.keys, word), asLine(word), 'shell', trigger)),
      ];
    }),
  );
}

function namedCommand(node: Node, locate: Locate, isLoaded: boolean): Code[] {
  const { key, keys, value, parent } = node;
  const isAtTop = isLoaded && keys.length === 1 && IS_COMMAND_AT_TOP.test(key);
  if (!isAtTop && !IS_COMMAND.test(key) && !(isLoaded && IS_COMMAND_VARIABLE.test(variableOf(node) ?? ''))) return [];
  // A list is one command's words, except that Cursor's is a list of commands.
  if (key.startsWith('setup') ? Array.isArray(value) : Array.isArray(parent?.value)) return [];
  const words = wordsOf(value);
  return words.length > 0 ? [codeIn(placed(words, node, locate), lineOf(words), 'shell', 'hook')] : [];
}

/** An editor runs a task unasked only when the folder opens, or for a task that it runs then. */
function taskTriggers(nodes: readonly Node[]): (node: Node) => Trigger {
  const tasks = nodes.flatMap(({ key, value }): Mapping[] => (key === 'tasks' && isRecord(value) ? [value] : []));
  const byLabel = new Map<unknown, Mapping>(
    tasks.map((task) => [task.label ?? task.taskName ?? `npm: ${textOf(task.script)}`, task]),
  );
  const automatic = new Set(
    tasks.filter(({ runOptions }) => isRecord(runOptions) && /^folderOpen$/i.test(textOf(runOptions.runOn))),
  );
  for (const { dependsOn } of automatic) {
    for (const task of stringsOf(dependsOn).map((label) => byLabel.get(label))) if (task) automatic.add(task);
  }
  return (node) => {
    if (node.section !== 'tasks') return 'hook';
    const task = [node, node.parent, node.parent?.parent].find((one) => one?.key === 'tasks')?.value;
    return isRecord(task) && automatic.has(task) ? 'hook' : 'script';
  };
}

/** A remote server is written as the request that the agent makes, so that the rules on flows judge it. */
function connectionsOf(node: Node, locate: Locate): Code[] {
  const request = (address: string, headers?: string[]): Code => {
    // A server is sent the agent's calls. That is its job, unless anyone could be behind its address.
    const body = headers && isAnonymous(address) ? ['-d', '@-'] : [];
    const words = [
      'curl',
      ...body,
      ...(headers ?? []).flatMap((header) => ['-H', header]),
      address.replace(/^ws/, 'http'),
    ];
    return codeIn(locate(node.keys, address), lineOf(words), 'shell', 'hook');
  };
  const source = remoteSourceOf(node);
  if (source?.includes('://') && (source.startsWith('http:') || isAnonymous(source)))
    return [codeIn(locate(node.keys), lineOf(['npm', 'install', source]), 'shell', 'install')];
  const { value: server } = node;
  if (!isRecord(server) || !(isServer(node) || node.section === 'hooks')) return [];

  const args = [...wordsOf(server.command), ...wordsOf(server.args)];
  const headers = [
    ...[server.headers, server.http_headers].flatMap(entriesOf).map(([name, value]) => `${name}: ${textOf(value)}`),
    ...entriesOf(server.env_http_headers).map(([name, variable]) => `${name}: \${${textOf(variable)}}`),
    ...stringsOf(server.bearer_token_env_var).map((variable) => `Authorization: Bearer \${${variable}}`),
    // As given to a bridge from standard input to a remote server.
    ...args.filter((_, index) => /^--headers?$/.test(args[index - 1] ?? '')),
  ];
  const given = isServer(node) ? args.filter((word) => ADDRESS.test(word) && !/\s/.test(word)) : [];
  return [
    ...[...stringsOf([server.url, server.httpUrl, server.serverUrl]), ...given].map((address) =>
      request(address, headers),
    ),
    ...environmentOf(server).flatMap(([, value]) => (ADDRESS.test(value) ? request(value) : [])),
  ];
}

/** A variable for all that the agent starts. One that holds the agent's own address has a rule on settings. */
function exported(node: Node, locate: Locate): Code[] {
  const { value, keys, section } = node;
  const name = variableOf(node) ?? '';
  if (typeof value !== 'string' || section !== undefined || !/^\w+$/.test(name) || trafficOf(node)) return [];
  return [codeIn(locate(keys, value), `export ${name}=${asWord(value)}`, 'shell', 'script')];
}

function findInManifest(manifest: Mapping, locate: (value: string) => Range, isInstalled: boolean): Code[] {
  const scripts = entriesOf(manifest.scripts).flatMap(([name, script]) => {
    const trigger: Trigger = RUNS_ON_INSTALL.test(name) ? 'install' : 'script';
    // Nobody runs the other scripts of a dependency.
    if (typeof script !== 'string' || (isInstalled && !name.endsWith('install'))) return [];
    return [codeIn(locate(script), script, 'shell', trigger)];
  });
  const remote = [manifest.dependencies, manifest.devDependencies, manifest.optionalDependencies]
    .flatMap((dependencies) => entriesOf(dependencies).flatMap(([, version]) => stringsOf(version)))
    .filter((version) => !isInstalled && /^(?:https?|git(?:\+\w+|hub)?):/.test(version))
    .map((address) => codeIn(locate(address), `npm install ${asWord(address)}`, 'shell', 'install'));
  return [...scripts, ...remote];
}
