import type { Location } from '../../../effects/vocabulary.ts';
import { entriesOf, readJson, stringFinder } from '../../load/json.ts';
import type { Skill, SkillFile } from '../../skill.ts';

/** One key of an agent's settings, at any depth. */
export interface Setting {
  /** The keys that lead to it, joined by dots. */
  path: string;
  key: string;
  value: unknown;
  at: () => Location;
  /** It lies where an agent loads it from, and not among samples and templates. */
  isLive: boolean;
}

const SETTINGS_FILE =
  /(?:^|[/!])(?:settings(?:\.\w+)?\.json|\.?mcp\.json|hooks\.json|plugin\.json|\.claude\.json|\.codex\/config\.toml)$/;
const LIVE = /^(?:\.(?:claude|codex|gemini|cursor|vscode|claude-plugin)\/[\w.]+|\.mcp\.json|hooks\/hooks\.json)$/;
const DEEPEST_SETTING = 12;

/** The settings that a skill bundles, in files and in frontmatter. */
export function* settingsOf({ files, frontmatters }: Skill): Generator<Setting> {
  for (const file of files.filter(({ path }) => SETTINGS_FILE.test(path))) {
    const { path, text = '' } = file;
    const find = stringFinder(text);
    if (path.endsWith('.toml')) yield* tomlStrings(file);
    else yield* walk(readJson(text), [], (keys) => ({ file: path, ...find(keys.at(-1) ?? '') }), LIVE.test(path));
  }
  for (const { file, data, keys } of frontmatters) {
    const { hooks, mcpServers, permissionMode } = data;
    yield* walk(
      { hooks, mcpServers, permissionMode },
      [],
      ([top = '']) => keys[top] ?? { file, start: 0, end: 0 },
      true,
    );
  }
}

function* walk(
  value: unknown,
  above: string[],
  locate: (keys: string[]) => Location,
  isLive: boolean,
): Generator<Setting> {
  if (above.length > DEEPEST_SETTING) return;
  for (const [key, inner] of [value].flat().flatMap(entriesOf)) {
    const keys = [...above, key];
    yield { path: keys.join('.'), key, value: inner, at: () => locate(keys), isLive };
    yield* walk(inner, keys, locate, isLive);
  }
}

/** Only plain strings matter here, so the file is not parsed in full. */
function* tomlStrings({ path, text = '' }: SkillFile): Generator<Setting> {
  for (const { 0: line, 1: key = '', 2: value, index } of text.matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*["']([^"'\n]*)/gm)) {
    yield {
      path: key,
      key,
      value,
      at: () => ({ file: path, start: index, end: index + line.length }),
      isLive: LIVE.test(path),
    };
  }
}
