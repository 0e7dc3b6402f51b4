import { isRecord } from '../../system/schema.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import type { Declared, SkillReport } from '../finding.ts';
import { stringsOf } from '../load/json.ts';
import type { Skill } from '../skill.ts';
import type { Node } from './nodes.ts';
import { isLoadedData, settingsIn, settingsOf } from './of-skill.ts';

const LOCAL = /^(?:[./~$]|file:|[a-z]:[/\\])/i;
const ADDRESS = /^(?:\w[\w+]*:\/\/|git@|github:)/;
const LISTS_PACKAGES = /^(?:plugin|chat\.plugins\.marketplaces|(?:settings\.)?skills\.urls)$/;

export function isServer({ value, key, keys }: Node): boolean {
  if (!isRecord(value) || !['command', 'url', 'httpUrl', 'serverUrl'].some((one) => one in value)) return false;
  // A plugin's `.mcp.json` may hold its servers with nothing around them.
  if (keys.length === 1) return !/^(?:author|owner|repository|bugs|proxy|\w*statusLine|fileSuggestion)$/i.test(key);
  return /^(?:mcp|(?:mcp[-_.]?)?servers)$/i.test(keys.at(-2) ?? '');
}

/** The repository, package or address from which a node says that a plugin, a marketplace or instructions come. */
export function remoteSourceOf({ key, path, value }: Node): string | undefined {
  if (typeof value === 'string') {
    const isListed = LISTS_PACKAGES.test(path) && !LOCAL.test(value);
    return isListed || (/^(?:source|instructions)$/.test(key) && ADDRESS.test(value)) ? value : undefined;
  }
  if (!isRecord(value) || (key !== 'source' && !path.startsWith('plugins.installs.'))) return undefined;
  const [place] = stringsOf([value.repo, value.url, value.package, value.spec, value.command]);
  const [revision] = stringsOf([value.sha, value.ref, value.version]);
  return place && `${place}${revision ? `@${revision}` : ''}`;
}

/** The servers, hooks and remote sources that a skill's settings name, if there are any. */
export function declaredBy(skill: Skill): Declared | undefined {
  const [servers, hooks, unopened] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const node of settingsOf(skill)) {
    if (!node.isLive) continue;
    const { key, value, parent, section } = node;
    const source = remoteSourceOf(node);
    if (source) unopened.add(source);
    if (isServer(node)) servers.add(key);
    if (
      section === 'hooks' &&
      parent?.key === 'hooks' &&
      key !== 'hooks' &&
      Array.isArray(value) &&
      value.some(isRecord)
    )
      hooks.add(key);
  }
  const listed = (names: Set<string>): string[] => [...names].map((name) => maskSecrets(name).slice(0, 300));
  if (servers.size + hooks.size + unopened.size === 0) return undefined;
  return { servers: listed(servers), hooks: listed(hooks), unopened: listed(unopened) };
}

/** Settings that could not be read in full and, since a marketplace is no more than its plugins, each remote one. */
export function gapsInSettings({ files, kind, name }: Skill, declared?: Declared): SkillReport['gaps'] {
  const broken = files.flatMap((file) => {
    if (!isLoadedData(file) || file.unread) return [];
    const reason =
      file.text === undefined ? 'it is not UTF-8 text, nor UTF-16 with a byte order mark' : settingsIn(file).problem;
    return reason ? [{ file: file.path, reason: maskSecrets(reason) }] : [];
  });
  const remote = (kind === 'marketplace' ? (declared?.unopened ?? []) : []).map((source) => ({
    file: name,
    reason: `the plugin at ${source} was not opened. Scan its repository or package to check it`,
  }));
  return [...broken, ...remote];
}
