import {
  captures,
  commands,
  type Entry,
  installs,
  logicalLines,
  owns,
  pairs,
  pairsAt,
  type Reader,
  sets,
  stringsAt,
} from './entries.ts';
import { readJson, readToml, readYaml } from './formats.ts';

const CARGO_TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies']
  .flatMap((table) => [table, `target.*.${table}`])
  .concat('workspace.dependencies', 'patch.*', 'replace')
  .join(' ');

function crates(data: unknown): Entry[] {
  return pairsAt(data, CARGO_TABLES).flatMap(([name, details]) => {
    const isLocal = pairs(details).some(([key]) => key === 'path' || key === 'workspace');
    return isLocal ? [] : installs('cargo', [stringsAt(details, 'git package')[0] ?? name]);
  });
}

export const cargoToml: Reader = (text) => {
  const data = readToml(text);
  return [...owns('cargo', stringsAt(data, 'package.name')[0]), ...crates(data)];
};

export const cargoConfig: Reader = (text) => {
  const data = readToml(text);
  return [
    ...sets('cargo source', stringsAt(data, 'source.*.registry source.*.git registries.*.index')),
    ...crates(data),
  ];
};

/** `go.mod` and `go.work`. */
export const goMod: Reader = (text) => {
  let block: string | undefined;
  return text.split('\n').flatMap((line) => {
    const words: string[] = (line.split('//', 1)[0] ?? '').replace(/["`]/g, '').match(/[()]|=>|[^\s()=]+/g) ?? [];
    const [directive, first] = block === undefined ? words : [block, ...words];
    if (first === '(' || first === ')') block = first === '(' ? directive : undefined;
    else if (directive === 'module') return owns('go', first);
    else if (directive === 'replace') return installs('go', words.slice(words.indexOf('=>') + 1).slice(0, 1));
    else if (first !== undefined && (directive === 'require' || directive === 'tool')) return installs('go', [first]);
    return [];
  });
};

const rubyLines = (text: string): string[] =>
  logicalLines(text.replaceAll(',\n', ', ')).flatMap((line) => line.split(';'));

/** A `Gemfile` or a gemspec. */
export const gemfile: Reader = (text) =>
  rubyLines(text).flatMap((line) => {
    const name = /(?:\bgem|\.add_\w{0,12}dependency)[ (]{1,9}["']([^"']+)/.exec(line)?.[1];
    const [, key, source = ''] = /\b(source|git|github|path)(?::| =>)?[ (]{1,9}["']([^"']+)/.exec(line) ?? [];
    if (key === 'path') return [];
    if (key === 'git' || key === 'github') return installs('git', source.startsWith('.') ? [] : [source]);
    return [
      ...installs('gem', name === undefined ? [] : [name]),
      ...sets('gem source', key ? [source] : []),
      ...owns('gem', /\.name {1,20}= ["']([\w.-]+)/.exec(line)?.[1]),
    ];
  });

export const brewfile: Reader = (text) =>
  rubyLines(text).flatMap((line) => {
    const [, kind, name = '', url] =
      /^\s*(tap|brew|cask|vscode)[ (]+["']([^"']+)["'](?:, *["']([^"']+))?/.exec(line) ?? [];
    return kind ? installs(kind === 'vscode' ? 'code' : 'brew', [(kind === 'tap' ? url : undefined) ?? name]) : [];
  });

export const composerJson: Reader = (text) => {
  const data = readJson(text);
  // A name with no vendor is PHP itself or one of its extensions.
  const names = pairsAt(data, 'require require-dev').flatMap(([name]) => (name.includes('/') ? name : []));
  return [
    ...owns('composer', stringsAt(data, 'name')[0]),
    ...installs('composer', names),
    ...sets('composer source', stringsAt(data, 'repositories.url repositories.*.url repositories.package.*.url')),
    ...commands(stringsAt(data, 'scripts.*')),
  ];
};

export const dotnetProject: Reader = (text) =>
  installs('dotnet', captures(text, /<Package(?:Reference|Version)\s[^<>]{0,500}?\bInclude=["']([^"']+)/g));

export const nugetConfig: Reader = (text) =>
  sets('dotnet source', captures(text, /<add\s[^<>]{0,500}?\bvalue=["'](https?:[^"']+)/g));

/** A `pom.xml` or Maven's settings. */
export const maven: Reader = (text) => {
  const elements = (names: string): string[] =>
    text
      .split(new RegExp(`<(?:${names})>`))
      .slice(1)
      .map((rest) => rest.split(new RegExp(`</(?:${names})>`), 1)[0] ?? '');
  const field = (element: string, name: string): string[] =>
    captures(element, new RegExp(`<${name}>([^<]*)`, 'g'))
      .slice(0, 1)
      .map((value) => value.trim());
  const artifacts = elements('dependency|plugin|extension').flatMap((element) =>
    field(element, 'groupId').map((group) => [group, ...field(element, 'artifactId')].join(':')),
  );
  const urls = elements('repository|pluginRepository|mirror').flatMap((element) => field(element, 'url'));
  return [
    ...installs(
      'maven',
      artifacts.filter((name) => !name.includes('${')),
    ),
    ...sets('maven source', urls),
  ];
};

/** A Gradle script or version catalogue. */
export const gradle: Reader = (text) => [
  ...installs('maven', captures(text, /["']([a-z][\w-]{0,60}\.[\w.-]{1,100}:[a-z][\w.-]{0,100})["':]/g)),
  ...sets('maven source', captures(text, /\bmaven ?[{(][^"'{}]{0,100}["'](https?:[^"']+)/g)),
];

export const swiftPackage: Reader = (text) =>
  installs('git', captures(text, /\.package\([^()]{0,200}?url: ?"([^"]+)/g));

export const pubspec: Reader = (text) => {
  const [data] = readYaml(text);
  return pairsAt(data, 'dependencies dev_dependencies dependency_overrides').flatMap(([name, source]) => {
    const addresses = stringsAt(source, 'git git.url hosted hosted.url');
    if (addresses.length > 0) return installs('git', addresses);
    return stringsAt(source, 'sdk path').length > 0 ? [] : installs('pub', [name]);
  });
};

export const mixExs: Reader = (text) => [
  ...installs('hex', captures(text, /\{:(\w+),\s*"[\d~<>=]/g)),
  ...installs('git', captures(text, /\{:\w+,[^{}]{0,200}?\bgit(?:hub)?: "([^"]+)/g)),
];

/** The package sources of apt, yum and apk. */
export const systemSources: Reader = (text) =>
  sets(
    'apt source',
    captures(text, /^(?:deb(?:-src)? (?:\[[^\]\n]*\] )?|URIs: ?|(?:baseurl|mirrorlist) ?= ?)?(https?:\S+)/gm),
  );
