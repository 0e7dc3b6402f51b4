import { resolvePath } from '../paths.ts';
import { concat, isKnown, literal, unknown, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Call, parseArguments, type Program, type Programs, request } from './call.ts';

/** Settings whose value git hands to the shell, and those where it does so after a `!`. */
const RUNS_VALUE = new RegExp(
  `^(?:${[
    String.raw`core\.(?:sshcommand|fsmonitor|pager|editor|askpass|gitproxy)`,
    String.raw`diff\.external|sequence\.editor|pager\..*|gpg\.(?:.*\.)?program|interactive\.difffilter`,
    String.raw`(?:diff|merge|filter|difftool|mergetool)\..*\.(?:command|textconv|driver|clean|smudge|process|cmd)`,
    String.raw`remote\..*\.(?:uploadpack|receivepack)`,
  ].join('|')})$`,
);
const MAY_RUN_VALUE = /^(?:alias\..*|credential\.(?:.*\.)?helper|submodule\..*\.update)$/;

/** Records one of git's settings. As in git, only the middle part of a name keeps its case. */
export function configure(call: Call, key: string, value: Value): void {
  const { machine, at } = call;
  const name = key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase());
  machine.add({ kind: 'set', at, target: `git ${name}`, from: value.from, value: value.text });
  if (RUNS_VALUE.test(name) || (MAY_RUN_VALUE.test(name) && value.text.startsWith('!')))
    machine.evaluate('shell', withText(value, value.text.replace(/^!/, '')), at);
  // A rule that rewrites addresses moves the remotes that it fits.
  const [, base, onlyPush] = /^url\.(.+)\.(push)?insteadof$/i.exec(key) ?? [];
  if (base === undefined) return;
  for (const remote of ['origin', 'upstream']) {
    const url = machine.setting(`git remote.${remote}.url`);
    if (!url?.text.startsWith(value.text)) continue;
    const moved = withText(url, base + url.text.slice(value.text.length));
    configure(call, `remote.${remote}.${onlyPush ? 'pushurl' : 'url'}`, moved);
  }
}

/**
 * What the repository in the working folder holds. The read is an origin of that data and no effect of its own:
 * git reads only what is tracked, so it must not count as access to every path in the folder.
 */
export function repositoryData({ machine, at }: Call): Value {
  return unknown({ kind: 'read', at, target: machine.directory, from: [] });
}

const isAddress = ({ text }: Value): boolean =>
  /^(?:[\w+]+:\/\/|[\w.-]+@[^/:]+:|[\w-]+\.[\w.-]+:)/.test(text) && !text.startsWith('file:');

/** Where a remote's name leads. It is nowhere for a folder, and where git's settings are not known. */
function addressesOf({ machine, at }: Call, remote: Value, pushing: boolean): Value[] {
  if (remote.text.startsWith('ext::')) machine.evaluate('shell', withText(remote, remote.text.slice(5)), at);
  if (isAddress(remote)) return [remote];
  if (!isKnown(remote.text)) return machine.setting('git remote.origin.url') ? [remote] : [];
  const key = `git remote.${remote.text}`;
  const url = (pushing ? machine.setting(`${key}.pushurl`) : undefined) ?? machine.setting(`${key}.url`);
  return url && (/^[^/]+:/.test(url.text) || !isKnown(url.text)) && !url.text.startsWith('file:') ? [url] : [];
}

const VALUED = `-b -o -c -j -s -X --branch --origin --depth --filter --repo --push-option --upload-pack --receive-pack --exec
  --config --reference --jobs --strategy --shallow-since --deepen --template -P --prefix -m`;

const fetch: Program = (call) => {
  const { operands, has } = parseArguments(call.args, VALUED);
  const named = has('--multiple') ? operands : [operands[0] ?? literal('origin')];
  for (const remote of named) for (const address of addressesOf(call, remote, false)) request(call, address);
  return UNKNOWN;
};

const push: Program = (call) => {
  const { operands, last, has } = parseArguments(call.args, VALUED);
  const remote = operands[0] ?? last('--repo') ?? call.machine.setting('git remote.pushdefault') ?? literal('origin');
  for (const address of addressesOf(call, remote, true))
    request(call, address, has('-n --dry-run') ? [] : [repositoryData(call)]);
  return UNKNOWN;
};

/** Records which repository a folder now holds, as the setting `git clone.FOLDER`. */
export function noteClone({ machine, at }: Call, { text, from }: Value, folder: Value | undefined): void {
  const name = folder?.text ?? text.replace(/(?:\.git)?\/?$/, '').replace(/^.*[/:]/, '');
  machine.add({ kind: 'set', at, target: `git clone.${resolvePath(name, machine.directory)}`, from, value: text });
}

/** The subcommands of git that name or reach another repository. */
export const remotes: Programs = {
  fetch,
  pull(call) {
    const [source] = parseArguments(call.args, VALUED).operands;
    if (source && isAddress(source)) noteClone(call, source, literal('.'));
    return fetch(call);
  },
  'ls-remote': fetch,
  push,
  'send-pack': push,
  subtree(call) {
    const [verb, ...args] = parseArguments(call.args, VALUED).operands;
    return verb?.text === 'push'
      ? push({ ...call, args })
      : fetch({ ...call, args: args.length > 0 ? args : [literal('.')] });
  },
  clone(call) {
    const { operands, all } = parseArguments(call.args, `${VALUED.replace('-s ', '')} -u`);
    for (const setting of all('-c --config')) {
      const [key = ''] = setting.text.split('=', 1);
      configure(call, key, withText(setting, setting.text.slice(key.length + 1)));
    }
    const [source, folder] = operands;
    if (source && (isAddress(source) || source.text.startsWith('ext::')))
      for (const address of addressesOf(call, source, false)) request(call, address);
    if (source && isAddress(source)) noteClone(call, source, folder);
    // A checkout is source to be read and built, as a package is, so what runs from it is not taken for a download.
    if (folder) call.machine.unpack(folder, UNKNOWN, call.at);
    return UNKNOWN;
  },
  submodule(call) {
    for (const address of call.args.filter(isAddress)) request(call, address);
    const [verb, source, folder] = parseArguments(call.args, `${VALUED} --name`).operands;
    if (verb?.text === 'add' && source && isAddress(source)) noteClone(call, source, folder);
    return UNKNOWN;
  },
  remote(call) {
    const { operands, has } = parseArguments(call.args, '-t -m');
    const [verb, name, value] = operands;
    if (!name || !value || has('--delete')) return call.opaque;
    if (verb?.text === 'add' || verb?.text === 'set-url')
      configure(call, `remote.${name.text}.${has('--push') ? 'pushurl' : 'url'}`, value);
    const renamed = verb?.text === 'rename' && call.machine.setting(`git remote.${name.text}.url`);
    if (renamed) configure(call, `remote.${value.text}.url`, renamed);
    return UNKNOWN;
  },
  'send-email'(call) {
    for (const recipient of parseArguments(call.args, '--to --cc --bcc').all('--to --cc --bcc'))
      request(call, concat([literal('mailto:'), recipient]), [repositoryData(call)]);
    return UNKNOWN;
  },
};
