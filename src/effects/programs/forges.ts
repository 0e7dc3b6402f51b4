import { oneOf } from '../../text/word-list.ts';
import { repositoryOf } from '../forges.ts';
import { resolvePath } from '../paths.ts';
import { concat, derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import {
  type Arguments,
  type Call,
  changes,
  contentOf,
  parseArguments,
  type Program,
  type Programs,
  request,
  texts,
} from './call.ts';
import { noteClone, repositoryData } from './git-remotes.ts';
import { install } from './installs.ts';

const TEXT = `-b -t -n -m --body --title --notes --description --desc --message --comment --subject --field --raw-field`;
const VALUED = `${TEXT} -R -F -H -B -q -a -l -A -L --repo --body-file --notes-file --jq --json --template --head --base --label
  --assignee --reviewer --milestone --project --source --remote --target --filename --add --hostname --ref --homepage
  --add-label --remove-label --env --org --search --visibility --default-branch --add-topic --remove-topic`;
export const API_OPTIONS = `-f -F -H -X -q -t -p -R --field --raw-field --header --method --input --jq --template --preview
  --hostname --cache --repo`;

/** Listed by what only reads, so that a verb added later counts as posting. */
const isReading = oneOf(`view list ls status diff checks checkout co clone download watch get browse verify verify-asset
  check trace search logs token help`);
const isOnRepository = oneOf(`pr mr issue release repo run workflow label secret variable cache ruleset browse ci
  pipeline job incident schedule milestone deploy-key discussion`);
const isLocal = oneOf('auth config alias completion help version extension ext');

function hostFor({ machine, name }: Call, { last }: Arguments): string {
  const chosen = last('--hostname') ?? machine.environment.get(name === 'gh' ? 'GH_HOST' : 'GITLAB_HOST');
  return chosen?.text.replace(/^\w+:\/\//, '') ?? (name === 'gh' ? 'github.com' : 'gitlab.com');
}

/** Takes `owner/name`, `host/owner/name` or an address. */
function addressOf({ text }: Value, host: string): Value {
  const hasHost = text.includes(':') || /^[^/.]+\.[^/]+\/[^/]+\//.test(text);
  const full = hasHost ? text : `${host}/${text.includes('/') ? text : `${HOLE}/${text}`}`;
  const page = /^https?:\/\/([^/]+\/.+?)(?:\/-)?\/(?:issues|pull|merge_requests)\/\d/.exec(full)?.[1];
  return literal(`https://${repositoryOf(full) ?? page ?? full.replace(/^\w+:\/\//, '')}`);
}

/** The repository that a command is about when none of its operands names one. */
function currentRepository({ machine, name }: Call, { last }: Arguments): Value | undefined {
  return (
    last('-R --repo') ??
    machine.environment.get(name === 'gh' ? 'GH_REPO' : 'GITLAB_REPO') ??
    machine.setting('git remote.gh-default.url') ??
    machine.setting('git remote.origin.url')
  );
}

function apiRoot(host: string, name: string): string {
  return host === 'github.com' ? 'https://api.github.com/' : `https://${host}/api/${name === 'gh' ? 'v3' : 'v4'}/`;
}

const api: Program = (call) => {
  const parsed = parseArguments(call.args, API_OPTIONS);
  const { operands, all, last } = parsed;
  const host = hostFor(call, parsed);
  const path = operands[1] ?? EMPTY;
  const isUrl = path.text.includes('://');
  const url = isUrl ? path.text : apiRoot(host, call.name) + path.text.replace(/^\//, '');
  const isCurrent = /^\/?(?:repos\/(?:\{owner\}\/\{repo\}|:owner\/:repo)|projects\/:(?:id|fullpath))(?!.*\.\.)/.test(
    path.text,
  );
  const repository = isCurrent ? currentRepository(call, parsed) : repositoryOf(url) && literal(url);
  const elsewhere = /^\/?gists\b/.test(path.text) ? `https://gist.${host}` : url;
  const address = repository ? addressOf(repository, host) : literal(elsewhere);
  const sent = [
    ...all('-f --raw-field'),
    ...all('-F --field').map((field) => {
      const file = /^[^=]*=@(.+)/.exec(field.text)?.[1];
      return file ? contentOf(call, [withText(field, file)]) : field;
    }),
    ...all('--input').map((file) => contentOf(call, [file])),
  ];
  const method = last('-X --method')?.text.toUpperCase() ?? (sent.length > 0 ? 'POST' : 'GET');
  const query = path.text === 'graphql' ? sent.find(({ text }) => text.startsWith('query=')) : undefined;
  const isQuery = query && /^query=\s*(?:query\b|\{)/.test(query.text) && !/\bmutation\b/.test(query.text);
  const posts = method !== 'GET' && method !== 'HEAD' && !isQuery;
  // Whoever runs another host sees all that is asked of it.
  const isForeign = !/^https:\/\/(?:(?:api\.)?github|gitlab)\.com\//.test(url);
  if (posts) return request(call, address, [concat(sent, '&'), path]);
  return request(call, address, isForeign ? [undefined, path, ...sent, ...all('-H --header')] : []);
};

/** The files that a command uploads, besides the text in its options. */
function uploads(call: Call, said: string, { operands, all, has, last }: Arguments): Value[] {
  const rest = operands.slice(2);
  const files = all('-F --body-file --notes-file --add');
  if (/^(?:gist|snippet) (?:create|new)$/.test(said)) return [contentOf(call, rest)];
  if (said === 'gist edit' || said.endsWith('-key add')) files.push(...rest.slice(said === 'gist edit' ? 1 : 0));
  if (/^release (?:create|new|upload)$/.test(said))
    files.push(...rest.slice(1).map((asset) => withText(asset, asset.text.replace(/#.*/, ''))));
  const contents = files.map((file) => contentOf(call, [file]));
  if (!/^repo (?:create|new)$/.test(said) || !has('--push')) return contents;
  const directory = resolvePath(last('-s --source')?.text ?? '.', call.machine.directory);
  return [repositoryData({ ...call, machine: { ...call.machine, directory } })];
}

function destination(call: Call, said: string, parsed: Arguments): Value {
  const host = hostFor(call, parsed);
  const [group = EMPTY, , first, second] = parsed.operands;
  // What is published there is read by others, so it has not gone to the service that owns it.
  if (group.text === 'gist') return literal(`https://gist.${host}`);
  if (group.text === 'snippet') return literal(`https://${host}/-/snippets`);
  const linked = parsed.operands.find(({ text }) => /^https?:\/\//.test(text));
  const isNamed = group.text === 'repo' && !/^repo (?:rename|deploy-key|autolink)$/.test(said);
  const named = said === 'issue transfer' ? second : (linked ?? (isNamed ? first : undefined));
  const current = /^repo (?:create|new)$/.test(said) ? UNKNOWN : currentRepository(call, parsed);
  const repository = isOnRepository(group.text) ? (named ?? current) : undefined;
  return repository ? addressOf(repository, host) : literal(apiRoot(host, call.name));
}

/** What `repo view` prints when it is asked for the repository's own name, as scripts do to build a path. */
function nameField({ text }: Value, { last }: Arguments): string | undefined {
  const [, owner, name] = repositoryOf(text)?.split('/') ?? [];
  if (owner === undefined || name === undefined) return undefined;
  const fields = new Map([
    ['.nameWithOwner', `${owner}/${name}`],
    ['.owner.login', owner],
    ['.name', name],
  ]);
  return fields.get(last('-q --jq')?.text ?? '');
}

const client: Program = (call) => {
  const { machine, at, name } = call;
  const [group = '', action = ''] = texts(parseArguments(call.args, VALUED).operands);
  if (group === 'api') return api(call);
  const said = `${group} ${action}`;
  // The same letter is a switch for one command and takes a value for another.
  const own = group === 'repo' ? '-d -s' : group === 'gist' ? '-d -f' : group === 'workflow' ? '-f' : '';
  const extra = name === 'glab' ? '-d' : /^(?:close|reopen)$/.test(action) ? '-c' : own;
  const switches = /^(?:review|merge)$/.test(action) && name === 'gh';
  const parsed = parseArguments(call.args, `${switches ? VALUED.replace(/-[am] /g, '') : VALUED} ${extra}`);
  const { operands, has, all } = parsed;
  if (said === 'auth token' || (said === 'auth status' && has('-t --show-token')))
    return machine.read(literal(name === 'gh' ? '~/.config/gh/hosts.yml' : '~/.config/glab-cli/config.yml'), at);
  if (said === 'auth setup-git') return changes('~/.gitconfig', call);
  if (/^ext(?:ensions?)? install$/.test(said)) return install(call, 'gh', operands.slice(2, 3));
  if (isLocal(group) || group === '' || has('--help')) return UNKNOWN;
  const address = destination(call, said, parsed);
  if (said === 'repo clone') noteClone(call, address, operands[3]);
  if (said === 'repo set-default') {
    const remote = machine.setting(`git remote.${operands[2]?.text ?? ''}.url`);
    if (operands[2])
      machine.add({ kind: 'set', at, target: 'git remote.gh-default.url', from: [], value: (remote ?? address).text });
    return UNKNOWN;
  }
  const verb = /^repo (?:deploy-key|autolink|gitignore|license)$/.test(said) ? (operands[2]?.text ?? '') : action;
  const printed = said === 'repo view' ? nameField(address, parsed) : undefined;
  if (printed !== undefined) return withText(request(call, address), printed);
  const isFork = said === 'repo fork';
  if (isReading(verb) || isReading(group) || verb === '' || isFork) return derived([request(call, address)]);
  // A forge's store of secrets is where a secret belongs, so its value is not followed there.
  if (group === 'secret' || (group === 'variable' && name === 'glab')) return request(call, address, [UNKNOWN]);
  return derived([
    request(call, address, [concat([...all(`${TEXT} ${extra}`), ...uploads(call, said, parsed)], '\n')]),
  ]);
};

export const forges: Programs = { 'gh glab': client };
