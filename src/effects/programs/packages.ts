import { brewfile } from '../manifests/languages.ts';
import { EMPTY, UNKNOWN, withText } from '../values.ts';
import type { Value } from '../vocabulary.ts';
import { addOns } from './add-ons.ts';
import { parseArguments, type Program, type Programs } from './call.ts';
import { afterVerb, argumentsAfter, configure, install, installFile, installWritten } from './installs.ts';
import { nodePackages } from './node-packages.ts';
import { pythonPackages } from './python-packages.ts';
import { findFile, runScripts, tasks } from './tasks.ts';
import { runInner } from './wrappers.ts';

/** A package manager's command line. Verbs have commas between them, and options have spaces. */
interface Manager {
  /** Where it is not the program's name. */
  manager?: string;
  /** The verbs whose operands are packages. */
  adds: string;
  /** The options that take a value, besides those below. */
  valued?: string;
  /** The options that name a registry. */
  registry?: string;
  /** The options that say where the package is, in place of its name. */
  location?: string;
  /** The verbs that add a source of packages, whose address is among their operands. */
  addsSource?: string;
  /** The files whose dependencies it fetches, whatever it is asked to do. */
  manifests?: string[];
}

function manager({
  adds,
  valued = '',
  registry = '',
  location = '',
  addsSource,
  manifests = [],
  ...rest
}: Manager): Program {
  return (call) => {
    const name = rest.manager ?? call.name;
    // `+nightly` picks a tool chain.
    const args = call.args.filter(({ text }, index) => index > 0 || !text.startsWith('+'));
    const { operands, all } = parseArguments(args, `${valued} ${registry} ${location}`);
    const source = addsSource === undefined ? undefined : afterVerb(operands, addsSource);
    if (source) return configure(call, `${name} source`, [...source, ...all(registry)].find(isAddress));
    installWritten(call, manifests);
    const packages = afterVerb(operands, adds);
    if (!packages) return UNKNOWN;
    const located = all(location).map((place) => (isAddress(place) ? place : withText(place, `./${place.text}`)));
    return install(call, name, located.length > 0 ? located : packages, { registries: all(registry) });
  };
}

function isAddress({ text }: Value): boolean {
  return /:\/\/|^\w+@|\uFFFC/.test(text);
}

const cargoPackages = manager({
  adds: 'add, install, binstall',
  valued: `-F -p -j -Z --features --package --version --vers --branch --tag --rev --rename --target --target-dir --root --bin
    --example --profile --jobs --manifest-path --config --color --registry`,
  registry: '--index',
  location: '--git --path',
  manifests: ['Cargo.toml', '.cargo/config.toml'],
});

const cargo: Program = (call) => {
  for (const setting of parseArguments(call.args, '--config').all('--config')) {
    const [key = ''] = setting.text.split('=', 1);
    configure(call, `cargo ${key}`, withText(setting, setting.text.slice(key.length + 1)));
  }
  return cargoPackages(call);
};

const go: Program = (call) => {
  // Go's options have one dash, and take their value after `=` or as the next word.
  const args = call.args.map((word) => withText(word, word.text.replace(/^-(?=\w\w)/, '--')));
  const valued = '-C -o -p --tags --ldflags --gcflags --mod --modfile --exec --require --replace --tool';
  const [command, ...rest] = parseArguments(args, '-C', true).operands;
  const verb = command?.text ?? '';
  const { operands, all, has } = parseArguments(rest, verb === 'get' ? '-C' : valued, verb === 'run');
  if (verb === 'env' && has('-w')) {
    for (const setting of operands) {
      const [key = ''] = setting.text.split('=', 1);
      configure(call, `go ${key}`, withText(setting, setting.text.slice(key.length + 1)));
    }
    return EMPTY;
  }
  if (/^(?:build|test|run|vet|generate|install|get|mod)$/.test(verb)) installWritten(call, ['go.mod']);
  if (verb === 'get' || verb === 'install')
    return install(
      call,
      'go',
      operands.filter(({ text }) => !text.endsWith('@none')),
    );
  if (verb === 'run' && operands[0]?.text.endsWith('.go'))
    return call.machine.start(operands[0], call.at, { args: operands.slice(1), input: call.input }, 'generic');
  // With no version, the module must be one that `go.mod` names, unless `-mod` lets Go add it.
  if (verb === 'run' && (operands[0]?.text.includes('@') || has('--mod')))
    return install(call, 'go', operands.slice(0, 1), { launched: true });
  const edits = all('--require --replace --tool').map((edit) =>
    withText(edit, edit.text.slice(edit.text.indexOf('=') + 1)),
  );
  return verb === 'mod' && edits.length > 0 ? install(call, 'go', edits) : UNKNOWN;
};

const gemPackages = manager({
  adds: 'install, i',
  valued: '-v -i -n --version --install-dir --bindir --platform',
  registry: '-s --source',
});
const bundlePackages = manager({
  adds: 'add, install',
  valued: '-v -g -r -j --version --group --require --branch --ref --jobs --without',
  registry: '-s --source',
  location: '--git --path',
  manifests: ['Gemfile'],
});

const gem: Program = (call) => {
  const { operands, last } = parseArguments(call.args, '-a -v --add --version');
  if (afterVerb(operands, 'sources, source')) return configure(call, 'gem source', last('-a --add'));
  const launched = afterVerb(operands, 'exec');
  return launched ? install(call, 'gem', launched.slice(0, 1), { launched: true }) : gemPackages(call);
};

const bundle: Program = (call) => {
  const { operands, last } = parseArguments(call.args, '--github');
  if (afterVerb(operands, 'exec')) return runInner(call, argumentsAfter(call, operands[0]));
  const [key, value] = afterVerb(operands, 'config set, config') ?? [];
  if (key) return configure(call, `bundle ${key.text}`, value);
  const repository = last('--github');
  return repository ? install(call, 'git', [repository]) : bundlePackages(call);
};

const brewPackages = manager({ adds: 'install, reinstall, cask install', valued: '--appdir --cc' });

const brew: Program = (call) => {
  const { operands, last } = parseArguments(call.args, '--file');
  const tap = afterVerb(operands, 'tap') ?? [];
  if (tap.length > 0) return install(call, 'brew', tap.slice(-1));
  if (!afterVerb(operands, 'bundle')) return brewPackages(call);
  if (operands.length === 1 || operands[1]?.text === 'install')
    installFile(call, last('--file')?.text ?? 'Brewfile', brewfile);
  return UNKNOWN;
};

const composerPackages = manager({
  adds: 'require, req, r, global require, install, i',
  valued: '-d --working-dir',
  registry: '--repository',
  manifests: ['composer.json'],
});

const composer: Program = (call) => {
  const { operands, last, has } = parseArguments(call.args, '-d --working-dir --repository');
  const [key, ...values] = afterVerb(operands, 'config, global config') ?? [];
  if (key) {
    const value = values.at(-1);
    return configure(
      call,
      `composer ${key.text}`,
      value && withText(value, /\w+:\/\/[^\s"]+/.exec(value.text)?.[0] ?? value.text),
    );
  }
  const template = afterVerb(operands, 'create-project');
  if (template) return install(call, 'composer', template.slice(0, 1));
  const [script] = afterVerb(operands, 'run, run-script') ?? operands;
  const name = script?.text ?? '';
  const file = has('--no-scripts')
    ? undefined
    : findFile(call, ['composer.json'], last('-d --working-dir')?.text, false);
  if (file)
    runScripts(call, file, [
      `pre-${name}-cmd`,
      name,
      `post-${name}-cmd`,
      ...(/^(?:install|update)$/.test(name) ? ['post-autoload-dump'] : []),
    ]);
  // A version may follow its package as a word of its own.
  return composerPackages({ ...call, args: call.args.filter(({ text }) => !/^(?:[\d^~*<>=]|dev-)[^/]*$/.test(text)) });
};

const pubPackages = manager({
  manager: 'pub',
  adds: 'pub add, pub global activate',
  valued: '-C -s -x --directory --source --executable --git-ref --git-path --sdk',
  registry: '-u --hosted-url',
  location: '--git-url --path',
  manifests: ['pubspec.yaml'],
});

/** A package may follow the section that it goes into, as in `dev:lints`. */
const pub: Program = (call) =>
  pubPackages({ ...call, args: call.args.map((word) => withText(word, word.text.replace(/^(?:dev|override):/, ''))) });

const mix: Program = (call) => {
  const { operands } = parseArguments(call.args);
  installWritten(call, ['mix.exs']);
  const [source, name] = afterVerb(operands, 'archive.install, escript.install') ?? [];
  if (!source || !name) return UNKNOWN;
  return install(call, source.text === 'hex' ? 'hex' : 'git', [name]);
};

/** A personal archive on Launchpad, a line of `sources.list` or an address. */
const aptRepository: Program = (call) => {
  const { operands, has } = parseArguments(call.args);
  for (const source of has('-r --remove') ? [] : operands) {
    const url = source.text.replace(/^ppa:/, 'https://ppa.launchpadcontent.net/');
    configure(call, 'apt source', withText(source, /\w+:\/\/\S+/.exec(url)?.[0] ?? ''));
  }
  return UNKNOWN;
};

export const packages: Programs = {
  ...addOns,
  ...nodePackages,
  ...pythonPackages,
  ...tasks,
  cargo,
  go,
  gem,
  'bundle bundler': bundle,
  brew,
  composer,
  'dart flutter': pub,
  mix,
  dotnet: manager({
    adds: 'add package, add * package, package add, tool install, tool update, tool exec, new install',
    valued: '-v -f -n --version --framework --tool-path --project --name --package-directory --configfile',
    registry: '-s --source --add-source',
    addsSource: 'nuget add source, nuget update source',
  }),
  'apt apt-get aptitude port': manager({ adds: 'install, reinstall', valued: '-o -t -c --option --target-release' }),
  'yum dnf microdnf zypper': manager({
    adds: 'install, in, reinstall, localinstall',
    valued: '--enablerepo --disablerepo --releasever --setopt',
    registry: '--add-repo --from-repofile --repofrompath',
    addsSource: 'config-manager, addrepo, ar',
  }),
  apk: manager({ adds: 'add', valued: '-t --virtual', registry: '-X --repository' }),
  'choco winget scoop': manager({
    adds: 'install',
    valued: '-v -n --version --name',
    registry: '-s -a --source --arg',
    addsSource: 'source add, bucket add',
  }),
  snap: manager({ adds: 'install', valued: '--channel --revision' }),
  flatpak: manager({ adds: 'install flathub, install', addsSource: 'remote-add' }),
  'add-apt-repository apt-add-repository': aptRepository,
  'pacman yay paru'(call) {
    const { operands, has } = parseArguments(call.args);
    return has('-S -U') && !has('-s -i') && operands.length > 0 ? install(call, call.name, operands) : UNKNOWN;
  },
  'dpkg rpm'(call) {
    const { operands, has } = parseArguments(call.args);
    return has('-i -U --install') && !has('-q') ? install(call, call.name, operands) : UNKNOWN;
  },
  'cpan cpanm': (call) => install(call, 'cpan', parseArguments(call.args, '-l -L --mirror').operands),
  'luarocks opam cabal nimble pecl': manager({ adds: 'install' }),
};
