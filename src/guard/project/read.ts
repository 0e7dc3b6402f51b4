import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { analyse, sourceOf } from '../../effects/analyse.ts';
import { type Acquisition, acquisitions } from '../../effects/hazards/acquisitions.ts';
import type { Entry } from '../../effects/manifests/entries.ts';
import { isYaml, loadParsers } from '../../effects/manifests/formats.ts';
import { isManifest, readManifest } from '../../effects/manifests/index.ts';
import { isKnown } from '../../effects/values.ts';
import { NO_LOCATION } from '../../effects/vocabulary.ts';
import { oneOf, words } from '../../text/word-list.ts';
import { kindOf, listFolder, readText } from './disk.ts';
import { findRepository, gitConfig } from './repository.ts';
import { effectOfEntry } from './file-effects.ts';

export interface Project {
  root: string;
  /** The addresses of its Git remotes, as they are configured but for any password. */
  remotes: string[];
  /** Its dependencies, images and registries, and its own packages. A program that it has installed is `launched`. */
  acquisitions: Acquisition[];
}

const LIMITS = {
  depth: 5,
  repositories: 100,
  folders: 1000,
  manifests: 300,
  characters: 3_000_000,
  yamlCharacters: 200_000,
};

/** Other people's code, samples and output: what is declared in these is not the project's choice. */
const isForeign =
  oneOf(`node_modules bower_components vendor vendored third_party third-party thirdparty 3rdparty external extern
  deps pods venv site-packages dist build target out coverage tmp fixtures __fixtures__ testdata __pycache__`);
const isSettingsFolder = oneOf(
  '.github .gitea .forgejo .gitlab .circleci .buildkite .devcontainer .cargo .config .mise .vscode',
);

const USER_SETTINGS = `.npmrc .yarnrc .yarnrc.yml .bunfig.toml .pip/pip.conf .config/pip/pip.conf .config/uv/uv.toml .condarc
  .cargo/config.toml .m2/settings.xml AppData/Roaming/pip/pip.ini`;

/** Only commands with one of these words are worth parsing. */
const MAY_ACQUIRE = /\b(?:install|add|get|npx|bunx|pnpx|uvx|pipx|dlx|docker|podman|helm|tap|registry|go run|--with)\b/;

/** The manifests from the root down, nearest first. Those on the way to `cwd` come before all others. */
function findManifests(root: string, cwd: string, depth: number, members: readonly string[]): string[] {
  const folders = new Map([root, ...members].map((folder) => [folder, 0]));
  for (let folder = cwd; folder.length > root.length; folder = dirname(folder))
    if (!relative(root, folder).split(sep).some(isForeign)) folders.set(folder, 1);
  const found: string[] = [];
  for (const [folder, level] of folders) {
    const entries = listFolder(folder);
    if (level > 0 && entries.some(({ name }) => name === '.git')) continue;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (isManifest(path)) found.push(path);
      } else if (level < depth && folders.size < LIMITS.folders && !folders.has(path)) {
        const isOwn = entry.name.startsWith('.') ? isSettingsFolder(entry.name) : !isForeign(entry.name.toLowerCase());
        if (isOwn) folders.set(path, level + 1);
      }
    }
  }
  return found;
}

function entriesIn(paths: readonly string[]): Entry[] {
  let { characters, yamlCharacters } = LIMITS;
  // YAML is slow to parse and tells the least, so it comes last and has a smaller allowance.
  return [...paths.filter((path) => !isYaml(path)), ...paths.filter(isYaml)]
    .slice(0, LIMITS.manifests)
    .flatMap((path) => {
      const text = readText(path) ?? '';
      if (text.length > (isYaml(path) ? yamlCharacters : characters)) return [];
      if (isYaml(path)) yamlCharacters -= text.length;
      else characters -= text.length;
      return text === '' ? [] : readManifest(path, text);
    });
}

function installedPrograms(folders: readonly string[]): Acquisition[] {
  return [...new Set(folders)]
    .flatMap((folder) => listFolder(join(folder, 'node_modules/.bin')))
    .flatMap(({ name }) =>
      acquisitions({ kind: 'install', manager: 'npm', target: name, launched: true, at: NO_LOCATION, from: [] }),
    );
}

/** What the project around a folder is tied to. Nothing is run, and what cannot be read is left out. */
export async function readProject(given: string): Promise<Project> {
  const cwd = resolve(given);
  const repository = findRepository(cwd);
  const root = repository?.root ?? cwd;
  // What lies under the home folder is many projects and downloads.
  const isEverything = root === homedir() || root === dirname(root);
  // A folder that is no repository may hold several that are worked on together.
  const children = repository === undefined && !isEverything ? listFolder(root).slice(0, LIMITS.repositories) : [];
  const held = children
    .filter((entry) => entry.isDirectory() && !isForeign(entry.name))
    .flatMap(({ name }) => findRepository(join(root, name)) ?? []);
  const depth = isEverything && cwd === root ? 0 : LIMITS.depth;
  const manifests = findManifests(
    isEverything ? cwd : root,
    cwd,
    depth,
    held.map((one) => one.root),
  );
  const user = [...words(USER_SETTINGS), 'Library/Application Support/pip/pip.conf'].map((path) =>
    join(homedir(), path),
  );
  const settings = [...user, '/etc/pip.conf'].filter((path) => kindOf(path) === 'file');
  await loadParsers(manifests);
  const entries = entriesIn([...settings, ...manifests]);

  const commands = entries.flatMap((entry) =>
    entry.kind === 'command' && (entry.language ?? 'shell') === 'shell' && MAY_ACQUIRE.test(entry.text)
      ? entry.text
      : [],
  );
  const { effects } = await analyse([...new Set(commands)].map((text) => sourceOf(text)));
  const variables = Object.entries(process.env).map(([target, value = '']): Entry => ({ kind: 'set', target, value }));
  const declared = [...entries, ...variables].flatMap((entry) => effectOfEntry(entry, NO_LOCATION) ?? []);
  const members = manifests.filter((path) => path.endsWith('package.json')).map((path) => dirname(path));
  const all = [
    ...[...declared, ...effects].flatMap(acquisitions).map((found) => ({ ...found, launched: undefined })),
    ...installedPrograms([root, ...members]),
  ];

  const remotes = [repository, ...held]
    .flatMap((one) => gitConfig(one))
    .flatMap(([key, url]) => (/^remote\..+\.(?:push)?url$/.test(key) ? url.replace(/^(https?:\/\/)[^/]*@/, '$1') : []));
  const distinct = [...new Set(all.map((found) => JSON.stringify(found)))].filter(isKnown);
  return {
    root,
    remotes: [...new Set(remotes)],
    acquisitions: distinct.map((text) => JSON.parse(text) as Acquisition),
  };
}
