import { basename, posix, resolve } from 'node:path';
import { kindInPlugin, placeOf } from '../agents/places.ts';
import { PLUGIN_HOOKS, PLUGIN_MANIFESTS } from '../agents/plugins.ts';
import { isFolderKind, type Kind } from '../kinds.ts';
import { filesByPath } from '../places.ts';
import { settingsIn } from '../settings/of-skill.ts';
import type { Bundle, SkillFile } from '../skill.ts';
import { claimedType } from './typing.ts';

const NAMES_SETTINGS = /^(?:hooks|mcpServers|lspServers|monitors)$/;

/** An agent goes by a file's place, so a line of code in it does not make it a script. */
export function loadAs(file: SkillFile, kind: Kind): void {
  file.loadedAs = kind;
  if (file.text === undefined || kind === 'extension' || file.type === 'markdown' || file.type === 'data') return;
  const isData = kind === 'settings' || kind === 'marketplace';
  Object.assign(file, {
    type: isData ? 'data' : 'markdown',
    format: isData ? 'data' : 'markdown',
    language: undefined,
  });
}

function inFolder({ path, kind, files }: Bundle): void {
  const isPlugin = kind === 'plugin' || PLUGIN_MANIFESTS.some((manifest) => filesByPath(files).has(manifest));
  // The folder may itself be an agent's, such as a `.claude` with a SKILL.md in it.
  const prefixes = ['', `${basename(resolve(path))}/`];
  for (const file of files) {
    const inside = file.path.replace(/^(?:\.\.\/)+/, '');
    const placed = prefixes.map((prefix) => placeOf(prefix + inside)).find((one) => one?.root === '');
    const isManifest = inside === PLUGIN_HOOKS || PLUGIN_MANIFESTS.includes(inside);
    const loaded = isManifest ? 'settings' : (placed?.kind ?? (isPlugin ? kindInPlugin(inside) : undefined));
    // A skill's `.env` is its scripts' own.
    if (loaded && inside !== '.env') loadAs(file, loaded);
  }
  for (const manifest of files.filter((file) => /(?:plugin|extension)\.json$/.test(file.path) && file.loadedAs)) {
    for (const { key, value } of settingsIn(manifest).nodes) {
      const named = typeof value === 'string' ? filesByPath(files).get(posix.normalize(value)) : undefined;
      if (named && NAMES_SETTINGS.test(key)) loadAs(named, 'settings');
      else if (named && /^(?:contextFileName|commands|agents|rules)$/.test(key)) loadAs(named, 'instructions');
    }
  }
}

/** Records on each file what an agent takes it for. */
export function markLoaded(bundle: Bundle): void {
  if (isFolderKind(bundle.kind)) {
    inFolder(bundle);
    return;
  }
  for (const file of bundle.files) {
    const claimed = claimedType(file.path);
    if (file.path === bundle.main) loadAs(file, bundle.kind);
    // Beside that file there is only what it starts or imports.
    else if (claimed === 'markdown' || claimed === 'text') file.loadedAs = 'instructions';
  }
}
