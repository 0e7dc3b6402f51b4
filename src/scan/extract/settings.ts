import { isRecord } from '../../system/schema.ts';
import { shellWord } from '../../system/self.ts';
import type { Range } from '../../text/spans.ts';
import { entriesOf, readJson, stringFinder, stringsOf } from '../load/json.ts';
import type { Trigger } from '../skill.ts';
import { type Code, codeIn } from './code.ts';

/** Under these keys, a `command` is run by the agent or the editor. */
const HOLDS_COMMANDS = /^(?:hooks|mcp|mcp_?servers|lspServers|servers|statusLine|fileSuggestion|monitors|tasks)$/i;
const IS_COMMAND =
  /^(?:apiKeyHelper|awsAuthRefresh|awsCredentialExport|(?:otelH|h)eadersHelper|(?:initialize|onCreate|post(?:Create|Start|Attach))Command)$/;
const NAMES_A_SETTING = /"(?:command|bash|\w+Helper|aws\w+|\w+Command)"\s*:|\\u00/;
const RUNS_ON_INSTALL = /^(?:(?:pre|post)?(?:install|prepare)|prepublish)$/;

type Locate = (value: string) => Range;

/** The commands in a JSON file of hooks, MCP servers, tasks or package scripts. `path` is empty for a shown sample. */
export function findSettings(text: string, path: string): Code[] {
  const isManifest = /(?:^|[/!])package\.json$/.test(path);
  if (!isManifest && !NAMES_A_SETTING.test(text)) return [];
  const [data, locate] = [readJson(text), stringFinder(text)];
  if (isManifest) return isRecord(data) ? findInManifest(data, locate, path.includes('node_modules/')) : [];
  return findHooks(data, locate, /(?:mcp|lsp|hooks|monitors)\.json$/.test(path));
}

/** The commands in parsed settings or frontmatter. */
export function findHooks(value: unknown, locate: Locate, holdsCommands = false, around = new Set<unknown>()): Code[] {
  // YAML can put a value inside itself.
  if (typeof value !== 'object' || around.has(value)) return [];
  around.add(value);
  const found = hooksIn(value, locate, holdsCommands, around);
  around.delete(value);
  return found;
}

function hooksIn(value: unknown, locate: Locate, holdsCommands: boolean, around: Set<unknown>): Code[] {
  if (Array.isArray(value)) return value.flatMap((item) => findHooks(item, locate, holdsCommands, around));
  const args = isRecord(value) ? stringsOf(value.args) : [];
  return entriesOf(value).flatMap(([key, inner]) => {
    const isCommand = IS_COMMAND.test(key) || (holdsCommands && (key === 'command' || key === 'bash'));
    const [program, ...rest] = isCommand ? [...stringsOf(inner), ...args] : [];
    if (program === undefined) return findHooks(inner, locate, holdsCommands || HOLDS_COMMANDS.test(key), around);
    const longest = rest.reduce((a, b) => (b.length > a.length ? b : a), program);
    return [codeIn(locate(longest), [program, ...rest.map(quoted)].join(' '), 'shell', 'hook')];
  });
}

function findInManifest(manifest: Record<string, unknown>, locate: Locate, isInstalled: boolean): Code[] {
  const scripts = entriesOf(manifest.scripts).flatMap(([name, script]) => {
    const trigger: Trigger = RUNS_ON_INSTALL.test(name) ? 'install' : 'script';
    // Nobody runs the other scripts of a dependency.
    if (typeof script !== 'string' || (isInstalled && !name.endsWith('install'))) return [];
    return [codeIn(locate(script), script, 'shell', trigger)];
  });
  const remote = [manifest.dependencies, manifest.devDependencies, manifest.optionalDependencies]
    .flatMap((dependencies) => entriesOf(dependencies).flatMap(([, version]) => stringsOf(version)))
    .filter((version) => !isInstalled && /^(?:https?|git(?:\+\w+|hub)?):/.test(version))
    .map((address) => codeIn(locate(address), `npm install ${quoted(address)}`, 'shell', 'install'));
  return [...scripts, ...remote];
}

/** Agents fill in `${NAME}` in an argument, so it stays a variable. */
function quoted(argument: string): string {
  return shellWord(argument).replace(/\$\{[A-Z_]+\}/g, `'"$&"'`);
}
