import { posix } from 'node:path';
import { oneOf } from '../../text/word-list.ts';
import { stringsAt } from '../manifests/entries.ts';
import { readJson } from '../manifests/formats.ts';
import { baseName } from '../paths.ts';
import { derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { template } from './add-ons.ts';
import { type Arguments, type Call, parseArguments, type Programs } from './call.ts';
import { afterVerb, argumentsAfter, configure, install, installWritten } from './installs.ts';
import { findFile, runScript, runScripts, type TaskFile } from './tasks.ts';
import { runInner } from './wrappers.ts';

const VALUED = `-C -F --prefix --cwd --dir --filter --workspace --registry --tag --omit --include --only --loglevel --cache --before
  --userconfig --globalconfig --location --scope --otp --access --save-prefix --install-strategy --cpu --os --libc --reporter
  --store-dir --modules-folder --network-timeout --network-concurrency --mode --backend --linker --package --call --shell
  --allow-build --cache-folder --script-shell --fetch-timeout --fetch-retries --maxsockets --proxy --https-proxy --config`;
const ADDS = `install, i, in, ins, inst, insta, instal, isnt, isnta, isntal, isntall, add, a, it, install-test, ci, clean-install,
  global add`;
const ON_INSTALL = ['preinstall', 'install', 'postinstall', 'prepublish', 'preprepare', 'prepare', 'postprepare'];
const ON_PACK = ['prepublishOnly', 'prepack', 'prepare', 'postpack', 'publish', 'postpublish'];
const SETTINGS = ['package.json', '.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', 'bunfig.toml'];
const MAX_WORKSPACES = 20;
const SHORT_FORMS: Partial<Record<string, string>> = { t: 'test', tst: 'test' };
/** The commands of pnpm, Yarn and Bun that a script of the same name does not replace. */
const isBuiltIn = oneOf('audit bin cache config info init link list ls outdated remove rm unlink update upgrade why');

function registriesOf({ all }: Arguments, args: readonly Value[]): Value[] {
  const scoped = args.filter(({ text }) => /^--(?:@[^:]+:|config\.)registry=/.test(text));
  return [...all('--registry'), ...scoped.map((flag) => withText(flag, flag.text.slice(flag.text.indexOf('=') + 1)))];
}

/** Fetches a package and runs its program. */
function launch(call: Call): Value {
  const parsed = parseArguments(call.args, `${VALUED} -p -c -w`, true);
  const [first, ...rest] = parsed.operands;
  const named = parsed.all('-p --package');
  const code = parsed.last('-c --call');
  const packages = named.length > 0 || code || !first ? named : [first];
  const registries = registriesOf(parsed, call.args.slice(0, call.args.length - rest.length));
  if (packages.length > 0 && !parsed.has('--no --no-install --offline'))
    install(call, 'npm', packages, { registries, launched: true });
  if (code) return call.machine.evaluate('shell', code, call.at);
  if (!first || first.text.includes(':')) return UNKNOWN;
  const program = named.length > 0 ? first.text : first.text.replace(/(?<=.)@.*/, '').replace(/^[^./].*\//, '');
  return runInner(call, [withText(first, program), ...rest]);
}

/** The package behind `npm create NAME`. */
function initialiser(name: Value): Value {
  const [, scope, rest = ''] = /^(@[^/@]+)?\/?(.*)/s.exec(name.text) ?? [];
  if (!scope) return withText(name, /^[^@]*[:/]/.test(rest) ? name.text : `create-${rest}`);
  return withText(name, `${scope}/create${/^(?:@|$)/.test(rest) ? '' : '-'}${rest}`);
}

/** `KEY VALUE`, or any number of `KEY=VALUE`. */
function assignments(words: readonly Value[]): [key: string, value: Value][] {
  const [key, value] = words;
  if (key && value && !key.text.includes('=')) return [[key.text, value]];
  return words
    .filter(({ text }) => text.includes('='))
    .map((word) => [word.text.split('=', 1)[0] ?? '', withText(word, word.text.slice(word.text.indexOf('=') + 1))]);
}

/** `npm pkg set` edits the manifest. A script that it adds is as good as run. */
function editManifest(call: Call, words: readonly Value[]): Value {
  for (const [key, value] of assignments(words)) {
    const name = /^\w*dependencies[.[]([^\]]+)/i.exec(key)?.[1];
    if (name) install(call, 'npm', [withText(value, `${name}@${value.text}`)]);
    else if (/^scripts\b/.test(key)) call.machine.evaluate('shell', value, call.at);
    else configure(call, `npm ${key}`, value);
  }
  return EMPTY;
}

/** The manifests of the workspaces that are picked by folder or name, or else the nearest. No folder can be listed here. */
function selected(call: Call, folder: string, selectors: readonly Value[]): TaskFile[] {
  const root = findFile(call, ['package.json'], folder);
  if (!root || selectors.length === 0) return root ? [root] : [];
  const declared = stringsAt(readJson(root.text), 'workspaces workspaces.packages').slice(0, MAX_WORKSPACES);
  return selectors.slice(0, MAX_WORKSPACES).flatMap(({ text }) => {
    const name = text.replace(/^\.{3}|\.{3}$/g, '');
    const places = [...declared, 'packages/*', 'apps/*', '*'].map((glob) =>
      glob.replace(/\*\*?$/, () => baseName(name)),
    );
    const files = [...new Set([name, ...places])].flatMap(
      (place) => findFile(call, [`${place}/package.json`], root.folder, false) ?? [],
    );
    const found =
      files.find(({ path }) => path.endsWith(`/${baseName(name)}/package.json`)) ??
      files.find((file) => stringsAt(readJson(file.text), 'name')[0] === name);
    return found ? { ...found, folder: posix.dirname(found.path) } : [];
  });
}

function manager(call: Call): Value {
  const { machine, name, args } = call;
  const isNpm = name === 'npm' || name === 'cnpm';
  const valued = isNpm ? `${VALUED} -w` : VALUED;
  const parsed = parseArguments(args, valued);
  const { operands, last, has } = parsed;
  const [command, second] = operands;
  const verb =
    command?.text ??
    (name === 'yarn' && args.every(({ text }) => !/^-[vh]|^--(?:version|help)/.test(text)) ? 'install' : '');
  const folder = last('--prefix --cwd --dir -C')?.text ?? '.';
  const registries = registriesOf(parsed, args);
  const manifests = (): TaskFile[] =>
    selected(call, folder, parsed.all(`--workspace --filter -F${isNpm ? ' -w' : ''}`));
  const lifeCycle = (names: readonly string[]): Value =>
    derived(has('--ignore-scripts -g --global') ? [] : manifests().map((file) => runScripts(call, file, names)));

  if (verb === 'workspace' && second)
    return machine.descend(call.at, () =>
      manager({ ...call, args: [literal('--workspace'), second, ...argumentsAfter(call, second)] }),
    );
  const setting = afterVerb(operands, 'config set, c set, set');
  if (setting) {
    for (const [key, value] of assignments(setting)) configure(call, `npm ${key}`, value);
    return EMPTY;
  }
  const edit = afterVerb(operands, 'pkg set');
  if (edit) return editManifest(call, edit);
  if (verb === 'dlx' || verb === 'x' || (verb === 'exec' && isNpm))
    return launch({ ...call, args: args.filter((word) => word !== command) });
  if (verb === 'exec') return runInner(call, parseArguments(argumentsAfter(call, command), valued, true).operands);
  if (second && (verb === 'create' || (verb === 'init' && isNpm))) {
    template({ ...call, args: operands.slice(2) });
    return install(call, 'npm', [initialiser(second)], { registries, launched: true });
  }
  if (afterVerb(operands, 'plugin import, set version')) return template(call) ?? UNKNOWN;

  const packages = command ? afterVerb(operands, ADDS) : verb === 'install' ? [] : undefined;
  if (packages) {
    install(call, 'npm', packages, { registries });
    installWritten(call, SETTINGS, folder);
    return packages.length > 0 ? UNKNOWN : lifeCycle(ON_INSTALL);
  }
  machine.follows(`${folder}/package.json`);
  if (/^(?:up(?:date|grade)?|dedupe)$/.test(verb)) {
    // A package that is updated is there already, unless it is pointed somewhere else.
    const moved = operands.filter(({ text }) => /.@.*[:/]/.test(text.slice(0, 500)));
    return moved.length + registries.length > 0 ? install(call, 'npm', moved, { registries }) : UNKNOWN;
  }
  if (verb === 'publish' || verb === 'pack') return lifeCycle(verb === 'pack' ? ON_PACK.slice(1, 4) : ON_PACK);

  const isRun = /^(?:run|run-script|rum|urn)$/.test(verb);
  const script = isRun ? second : command;
  if (!script || (!isRun && (isNpm ? !/^(?:t|tst|test|start|stop|restart)$/.test(verb) : isBuiltIn(verb))))
    return UNKNOWN;
  const rest = isNpm ? operands.slice(isRun ? 2 : 1) : argumentsAfter(call, script).filter(({ text }) => text !== '--');
  const scriptName = (isRun ? undefined : SHORT_FORMS[verb]) ?? script.text;
  const outputs = manifests().flatMap((file) => runScript(call, file, scriptName, rest) ?? []);
  // With no such script, the others run a program of that name.
  return outputs.length === 0 && isRun && !isNpm ? runInner(call, [script, ...rest]) : derived(outputs);
}

const DENO_VALUED = '-c -n --config --name --root --import-map --cwd --lock --location --filter';

/** What Bun and Deno do as package managers and task runners. It is undefined where they run a file instead. */
export function runtimePackages(call: Call): Value | undefined {
  const { operands, last } = parseArguments(call.args, call.name === 'bun' ? VALUED : DENO_VALUED);
  const [command, second] = operands;
  const verb = command?.text ?? '';
  const folder = last('--cwd')?.text;
  if (call.name === 'bun') {
    if (/^(?:[aix]|add|install|ci|create|update|publish)$/.test(verb)) return manager(call);
    const script = verb === 'run' ? second : /^(?:test|build)$/.test(verb) ? undefined : command;
    return (
      script && runScript(call, findFile(call, ['package.json'], folder), script.text, argumentsAfter(call, script))
    );
  }
  if (verb === 'task' && second) {
    const file = findFile(call, ['deno.json', 'deno.jsonc', 'package.json'], folder);
    return runScript(call, file, second.text, argumentsAfter(call, second)) ?? UNKNOWN;
  }
  if (/^(?:add|install|i)$/.test(verb)) {
    installWritten(call, ['deno.json', 'deno.jsonc', 'package.json'], folder);
    return install(
      call,
      'npm',
      operands.slice(1).filter(({ text }) => !/^[^:]*\.[jt]sx?$/.test(text)),
    );
  }
  const module = /^(?:run|x|serve)$/.test(verb) ? second : command;
  const isPackage = module && (verb === 'x' || /^(?:npm|jsr):/.test(module.text));
  return isPackage ? install(call, 'npm', [module], { launched: true }) : undefined;
}

export const nodePackages: Programs = {
  'npm pnpm yarn cnpm': manager,
  'npx bunx pnpx': launch,
  corepack: (call) => (/^(?:npm|npx|pnpm|yarn)\b/.test(call.args[0]?.text ?? '') ? runInner(call, call.args) : UNKNOWN),
};
