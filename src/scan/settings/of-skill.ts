import type { Location } from '../../effects/vocabulary.ts';
import type { Skill, SkillFile } from '../skill.ts';
import { type Locate, locatorOf } from './locate.ts';
import { type Node, nodesIn } from './nodes.ts';
import { parseSettings } from './parse.ts';

/** One value of an agent's settings. */
export interface Setting extends Node {
  /** Where its key stands. */
  at: () => Location;
  /** It lies where an agent loads it from, and not among samples and templates. */
  isLive: boolean;
}

export interface SettingsFile {
  nodes: Node[];
  locate: Locate;
  problem?: string;
}

const NAMED_AS_SETTINGS =
  /(?:^|[/!])(?:settings(?:\.\w+)?\.json|\.?mcp\.json|(?:hooks|plugin|\.claude|opencode|openclaw)\.json[c5]?|\.codex\/config\.toml)$/;
const IN_FRONTMATTER = ['hooks', 'mcpServers', 'mcp_servers', 'mcp-servers', 'permissionMode', 'permission'];

const known = new WeakMap<SkillFile, SettingsFile>();

/** Whether an agent reads the file as data: its settings, a manifest, or a command or sub-agent in TOML. */
export function isLoadedData({ loadedAs, path }: SkillFile): boolean {
  return loadedAs === 'settings' || loadedAs === 'marketplace' || (loadedAs !== undefined && /\.toml$/i.test(path));
}

export function settingsIn(file: SkillFile): SettingsFile {
  let settings = known.get(file);
  if (settings) return settings;
  const { data, problem } = parseSettings(file.text ?? '', file.path);
  known.set(file, (settings = { nodes: nodesIn(data), locate: locatorOf(file.text ?? ''), problem }));
  return settings;
}

/** The part of a skill's, command's or sub-agent's frontmatter that is settings. */
export function settingsPart(data: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(IN_FRONTMATTER.flatMap((key) => (key in data ? [[key, data[key]]] : [])));
}

/** The settings in a skill's files and frontmatter. */
export function* settingsOf({ files, frontmatters }: Pick<Skill, 'files' | 'frontmatters'>): Generator<Setting> {
  for (const file of files) {
    const isLive = isLoadedData(file);
    if (!isLive && !NAMED_AS_SETTINGS.test(file.path)) continue;
    const { nodes, locate } = settingsIn(file);
    for (const node of nodes) yield { ...node, isLive, at: () => ({ file: file.path, ...locate(node.keys) }) };
  }
  for (const { file, data, keys } of frontmatters) {
    if (!IN_FRONTMATTER.some((key) => key in data)) continue;
    for (const node of nodesIn(settingsPart(data)))
      yield { ...node, isLive: true, at: () => keys[node.keys[0] ?? ''] ?? { file, start: 0, end: 0 } };
  }
}
