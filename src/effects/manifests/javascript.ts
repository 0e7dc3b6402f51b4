import {
  captures,
  commands,
  type Entry,
  installs,
  mappingsIn,
  owns,
  pairs,
  pairsAt,
  type Reader,
  sets,
  strings,
  stringsAt,
  valuesAt,
  valuesNamed,
} from './entries.ts';
import { readIni, readJson, readToml, readYaml } from './formats.ts';

function dependencies(declared: readonly [string, unknown][]): Entry[] {
  return installs(
    'npm',
    declared.flatMap(([name, version]) => strings(version).map((text) => `${name}@${text}`)),
  );
}

/** An override brings in nothing new unless it names another package or source. */
function overrides(data: unknown): Entry[] {
  const replacements = strings(mappingsIn(data).flatMap((mapping) => Object.values(mapping)));
  return installs(
    'npm',
    replacements.filter((text) => /^[^$].*[:/]/.test(text)),
  );
}

export const packageJson: Reader = (text) => {
  const data = readJson(text);
  const kinds =
    'dependencies devDependencies optionalDependencies peerDependencies catalog catalogs.* workspaces.catalog';
  return [
    ...owns('npm', stringsAt(data, 'name')[0]),
    ...dependencies(pairsAt(data, kinds)),
    ...overrides(['overrides', 'resolutions', 'pnpm.overrides'].map((path) => valuesAt(data, path))),
    ...installs('npm', stringsAt(data, 'packageManager')),
    ...sets('npm registry', stringsAt(data, 'publishConfig.registry')),
    ...commands(stringsAt(data, 'scripts.* husky.hooks.* simple-git-hooks.* lint-staged.*')),
  ];
};

export const pnpmWorkspace: Reader = (text) => {
  const data = readYaml(text);
  return [
    ...dependencies(pairsAt(data, 'catalog catalogs.* configDependencies')),
    ...overrides(valuesAt(data, 'overrides')),
    ...sets('npm registry', stringsAt(data, 'registry registries.*')),
  ];
};

export const denoJson: Reader = (text) => {
  const data = readJson(text);
  return [
    ...installs('npm', stringsAt(data, 'imports.* scopes.*.*')),
    ...commands(stringsAt(data, 'tasks.* tasks.*.command')),
  ];
};

export const npmrc: Reader = (text) =>
  readIni(text)
    .filter(({ key }) => /(?:registry|disturl|_mirror)$/i.test(key))
    .flatMap(({ key, value }) => sets(`npm ${key}`, [value]));

export const yarnrc: Reader = (text) => sets('npm registry', captures(text, /^\S*registry"?[ \t]+"?([^\s"]+)/gm));

export const yarnrcYaml: Reader = (text) => {
  const data = readYaml(text);
  return [
    ...sets('npm registry', strings(valuesNamed(data, 'npmRegistryServer npmPublishRegistry'))),
    ...installs(
      'npm',
      stringsAt(data, 'plugins.spec').filter((spec) => spec.includes('://')),
    ),
  ];
};

export const bunfig: Reader = (text) =>
  sets(
    'npm registry',
    stringsAt(readToml(text), 'install.registry install.registry.url install.scopes.* install.scopes.*.url'),
  );

/** The scripts of a `package.json`, a `composer.json` or, under `tasks`, a `deno.json`. */
export function scriptsIn(text: string, key = 'scripts'): Map<string, string[]> {
  return new Map(
    valuesAt(readJson(text), key)
      .flatMap(pairs)
      .map(([name, script]) => [name, [...strings(script), ...stringsAt(script, 'command')]]),
  );
}
