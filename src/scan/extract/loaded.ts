import { isLoadedData, settingsIn } from '../settings/of-skill.ts';
import type { SkillFile } from '../skill.ts';
import type { Code } from './code.ts';
import { findCodeInPrompts } from './prompts.ts';
import { commandsIn } from './settings.ts';
import { findCommandsInStrings } from './strings.ts';

/** The code in a file that an agent reads as data. It is undefined for any other file, and one that does not parse. */
export function findLoadedCode(file: SkillFile, isPackaged: boolean): Code[] | undefined {
  if (!isLoadedData(file) || /(?:^|[/!])package\.json$/.test(file.path)) return undefined;
  const { nodes, locate, problem } = settingsIn(file);
  if (problem && nodes.length === 1) return undefined;
  const found = [...commandsIn(nodes, locate, true), ...findCodeInPrompts(nodes, locate, file.text ?? '')];
  // A user's or a project's own settings also hold history and notes, which nothing tells the agent to follow.
  return isPackaged ? [...found, ...findCommandsInStrings(file, found)] : found;
}
