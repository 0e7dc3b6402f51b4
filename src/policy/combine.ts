import { readIfPresent } from '../system/files.ts';
import { isRecord, parseWith } from '../system/schema.ts';
import { decodeText } from '../text/decode.ts';
import { packSettings } from './packs.ts';
import { type Policy, policySchema, sections } from './schema.ts';
import type { Section } from './section.ts';
import { isTrusted } from './trust.ts';
import { parseYaml } from './yaml.ts';

export interface LoadedPolicy {
  policy: Policy;
  /** The files that it was read from. */
  files: { path: string; trusted: boolean }[];
  /** What the user should be told, such as settings that were left out. */
  notices: string[];
}

type Settings = Record<string, unknown>;

/** Lays the user's file over the installed packs, and the project's over both. */
export async function combineFiles(userPath: string, projectPath: string | undefined): Promise<LoadedPolicy> {
  const user = await readSettings(userPath);
  const files = user ? [{ path: userPath, trusted: true }] : [];
  const notices: string[] = [];
  let settings = user?.settings ?? {};

  const project = projectPath && projectPath !== userPath ? await readSettings(projectPath) : undefined;
  if (projectPath && project) {
    const trusted = isTrusted(projectPath, project.text);
    const { kept, dropped } = trusted
      ? { kept: project.settings, dropped: [] }
      : onlyStricter(project.settings, settings);
    settings = merge(settings, kept);
    files.push({ path: projectPath, trusted });
    if (dropped.length > 0) {
      notices.push(
        `${projectPath} is not trusted, so it can only add denials and tighten the gate. Ignored: ${dropped.join(', ')}. ` +
          'Read it, then run `taintline trust`.',
      );
    }
  }
  return { policy: parseWith(policySchema, merge(packSettings(), settings), 'policy'), files, notices };
}

/** A policy file's text and its settings as written, once they are known to be valid. */
export async function readSettings(path: string): Promise<{ text: string; settings: Settings } | undefined> {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  const parsed = await parseYaml(text, path);
  const settings = isRecord(parsed) ? withoutBlanks(parsed) : parsed;
  parseWith(policySchema, settings, path);
  return { text, settings: settings as Settings };
}

/** A key whose entries are all commented out reads as null, and means the default. */
function withoutBlanks(settings: Settings): Settings {
  return Object.fromEntries(
    Object.entries(settings)
      .filter(([, value]) => value !== null)
      .map(([key, value]) => [key, isRecord(value) ? withoutBlanks(value) : value]),
  );
}

function onlyStricter(settings: Settings, users: Settings): { kept: Settings; dropped: string[] } {
  const inForce: Settings = parseWith(policySchema, users, 'policy');
  const kept: Settings = {};
  const dropped: string[] = [];
  for (const [name, section] of Object.entries<Section>(sections)) {
    const [written, before] = [settings[name], inForce[name]];
    if (!isRecord(written) || !isRecord(before)) continue;
    const isStricter = ([key, value]: [string, unknown]): boolean => {
      const order = section.gates?.[key];
      return order ? order.indexOf(value) <= order.indexOf(before[key]) : section.denials.includes(key);
    };
    const entries = Object.entries(written);
    kept[name] = Object.fromEntries(entries.filter(isStricter));
    dropped.push(...entries.filter((entry) => !isStricter(entry)).map(([key]) => `${name}.${key}`));
  }
  return { kept, dropped };
}

/** Lists add up, mappings merge, and any other value is replaced. */
function merge(base: Settings, over: Settings): Settings {
  const merged = Object.entries(over).map(([key, value]): [string, unknown] => {
    const before = base[key];
    if (Array.isArray(before) && Array.isArray(value)) return [key, before.concat(value)];
    return [key, isRecord(before) && isRecord(value) ? merge(before, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}
