import { settingsIn } from '../settings/of-skill.ts';
import type { SkillFile } from '../skill.ts';
import { type Code, inString } from './code.ts';
import { findCommands } from './commands.ts';

/** Under these keys a command is a pattern that is allowed, denied or waited for. */
const LISTS_PATTERNS = /^(?:permissions?|matcher|if|(?:allow|disallow|den[iy]|exclude|blocked|blocklist)\w*)$/i;

/**
 * The commands in the strings of a settings file that no agent runs by itself, though a script or an instruction may
 * take them from there. `found` is what is known to run, and is not given again.
 */
export function findCommandsInStrings(file: SkillFile, found: readonly Code[]): Code[] {
  const { nodes, locate } = settingsIn(file);
  const taken = new Set(found.map(({ start }) => start));
  return nodes.flatMap(({ keys, value }) => {
    if (typeof value !== 'string' || keys.some((key) => LISTS_PATTERNS.test(key))) return [];
    const commands = findCommands(value);
    if (commands.length === 0) return [];
    const carrier = locate(keys, value);
    if (taken.has(carrier.start)) return [];
    return commands
      .map((code) => inString(code, value, carrier, file.text ?? ''))
      .filter(({ start }) => !taken.has(start));
  });
}
