import { condaEnvironment, scriptHeader } from '../manifests/python.ts';
import { condaChannel } from '../specifiers.ts';
import { literal, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { type Arguments, type Call, parseArguments, type Program, type Programs } from './call.ts';
import {
  afterVerb,
  argumentsAfter,
  configure,
  install,
  installFile,
  installRequirements,
  installWritten,
} from './installs.ts';
import { runInner } from './wrappers.ts';

const REGISTRY = '-i -f --index-url --extra-index-url --index --default-index --find-links --pypi-mirror --source';
const LISTS = '-r --requirement --requirements --with-requirements';
const EXTRAS = '--with --preinstall --with-editable';
const VALUED = `${REGISTRY} ${LISTS} ${EXTRAS} -c -t -p -o -C -G -E -P --constraint --constraints --override --overrides --target
  --prefix --root --src --python --python-version --python-platform --platform --implementation --abi --from --spec --package
  --trusted-host --directory --project --extra --extras --group --only-group --no-group --optional --with-groups --only --without
  --no-binary --only-binary --upgrade-strategy --upgrade-package --reinstall-package --progress-bar --root-user-action --cache-dir
  --config-settings --config-setting --config-file --log --proxy --retries --timeout --exists-action --cert --client-cert --report
  --use-feature --use-deprecated --index-strategy --keyring-provider --resolution --prerelease --exclude-newer --link-mode --color
  --torch-backend --env-file --marker --rev --tag --branch --bounds --pip-args --suffix --categories --priority --git --dest
  --wheel-dir --allow-insecure-host --script`;
const ADDS =
  'install, reinstall, add, sync, wheel, download, pip install, pip sync, tool install, self add, inject *, runpip * install';
const PROJECT = ['pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', 'uv.toml'];

/** `pipx` hands a string of options on to pip. */
function registriesOf({ all }: Arguments): Value[] {
  const handed = all('--pip-args').flatMap((line) => line.text.split(/\s+/).map((word) => withText(line, word)));
  return [...all(REGISTRY), ...parseArguments(handed, VALUED).all(REGISTRY)];
}

/** Installs what `--with` and its like name. */
function installExtras(call: Call, parsed: Arguments, launched?: boolean): void {
  const packages = parsed
    .all(EXTRAS)
    .flatMap((list) => list.text.split(/,(?=\s*[a-z])(?![^[\]]{1,200}\])/i).map((name) => withText(list, name)));
  if (packages.length > 0) install(call, 'pip', packages, { registries: registriesOf(parsed), launched });
  for (const list of parsed.all(LISTS)) installRequirements(call, list);
}

/** Runs a program or a script in the project's environment. */
function runTool(call: Call): Value {
  const parsed = parseArguments(
    call.args,
    `${VALUED.replace('--script', '')} -w ${call.name === 'uv' ? '' : '-n --name'}`,
    true,
  );
  const { operands } = parsed;
  const [first] = operands;
  installExtras(call, parsed, true);
  if (parsed.has('-w')) install(call, 'pip', parsed.all('-w'), { launched: true });
  if (parsed.has(REGISTRY)) install(call, 'pip', [], { registries: registriesOf(parsed) });
  if (first && /^https?:/.test(first.text)) {
    const response = call.machine.add({
      kind: 'connect',
      at: call.at,
      target: first.text,
      from: first.from,
      socket: false,
    });
    return call.machine.evaluate('other', { ...UNKNOWN, from: [response] }, call.at);
  }
  if (parsed.has('-m --module')) return runInner(call, [literal('python'), literal('-m'), ...operands]);
  if (!first || !(first.text.endsWith('.py') || parsed.has('-s --script'))) return runInner(call, operands);
  installFile(call, first.text, scriptHeader, true);
  return runInner(call, [literal('python'), ...operands]);
}

/** Fetches a package and runs its program. */
function launch(call: Call): Value {
  const parsed = parseArguments(call.args, `${VALUED} -w`, true);
  const [first, ...rest] = parsed.operands;
  if (!first) return UNKNOWN;
  const source = parsed.last('--from --spec');
  if (!source && first.text.endsWith('.py')) return runTool(call);
  install(call, 'pip', [source ?? first, ...parsed.all('-w')], { registries: registriesOf(parsed), launched: true });
  installExtras(call, parsed, true);
  const program = first.text.replace(/[@=[<>].*/s, '');
  return first.text.includes(':') ? UNKNOWN : runInner(call, [withText(first, program), ...rest]);
}

const manager: Program = (call) => {
  const { name, args } = call;
  // To pipx, `-f` is short for `--force`.
  const parsed = parseArguments(
    name === 'pipx' ? args.filter(({ text }) => text !== '-f') : args,
    name === 'pip' ? `${VALUED} -d -w` : VALUED,
  );
  const { operands, all, last } = parsed;
  const launched = afterVerb(operands, name === 'pipx' ? 'run' : 'tool run');
  if (launched) return launch({ ...call, args: argumentsAfter(call, operands[name === 'pipx' ? 0 : 1]) });
  if (afterVerb(operands, 'run')) {
    installWritten(call, PROJECT);
    return runTool({ ...call, args: argumentsAfter(call, operands[0]) });
  }
  const [key, value] = afterVerb(operands, name === 'pip' ? 'config set' : 'config') ?? [];
  if (key) return configure(call, `pip ${key.text}`, value);
  const source = afterVerb(operands, 'source add *');
  if (source) return configure(call, 'pip source', source[0]);

  const named = afterVerb(operands, ADDS);
  if (!named) return UNKNOWN;
  const isSync = operands[1]?.text === 'sync';
  const packages = isSync ? [] : [...named, ...all('--git --from --spec --editable').filter(({ text }) => text !== '')];
  for (const list of isSync ? named : []) installRequirements(call, list);
  // To Poetry, `--with` names groups of the project's own dependencies.
  if (name !== 'poetry') installExtras(call, parsed);
  const folders = packages
    .filter(({ text }) => /^\.[\w./-]*(?:\[|$)/.test(text))
    .map(({ text }) => text.split('[', 1)[0]);
  for (const folder of packages.length === 0 && !parsed.has(LISTS) ? [last('--directory --project -C')?.text] : folders)
    installWritten(call, PROJECT, folder);
  return install(call, 'pip', packages, { registries: registriesOf(parsed) });
};

const conda: Program = (call) => {
  const { operands, all, has } = parseArguments(
    call.args,
    '-n -p -c -f -e --name --prefix --channel --file --clone --solver --environment --feature --platform --git',
  );
  if (afterVerb(operands, 'run')) return runTool({ ...call, args: argumentsAfter(call, operands[0]) });
  const [key, value] = afterVerb(operands, 'config add, config append, config prepend, config set, config') ?? [];
  if (key) return has('--remove --show --get') ? UNKNOWN : configure(call, `conda ${key.text}`, value);
  const packages = afterVerb(operands, 'install, create, add, global install, env create, env update');
  if (!packages) return UNKNOWN;
  for (const { text } of all('-f --file')) if (/\.ya?ml$/.test(text)) installFile(call, text, condaEnvironment);
  if (packages.length === 0 && !has('-f --file')) installWritten(call, ['environment.yml', 'pixi.toml']);
  const registries = all('-c --channel').map((channel) => withText(channel, condaChannel(channel.text)));
  return install(call, has('--pypi') ? 'pip' : 'conda', [...packages, ...all('--git')], { registries });
};

export const pythonPackages: Programs = {
  'pip pipx uv poetry pdm pipenv rye hatch': manager,
  uvx: launch,
  'conda mamba micromamba pixi': conda,
};
