import type { Locate } from '../settings/locate.ts';
import type { Node } from '../settings/nodes.ts';
import { settingsIn } from '../settings/of-skill.ts';
import type { SkillFile } from '../skill.ts';
import { type Code, codeAt, inString } from './code.ts';
import { findCodeInInstructions, findLoadTimeCode } from './prose.ts';

const IS_PROMPT = /^(?:prompt|template|text|description|(?:developer_|custom)?instructions|systemPrompt)$/i;

/** Gemini CLI runs what stands in `!{…}`, which ends where its braces balance. */
function findInjected(prompt: string): Code[] {
  const found: Code[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of prompt.matchAll(/!?\{|\}/g)) {
    if (depth === 0 && mark !== '!{') continue;
    if (depth === 0) start = index + 2;
    depth += mark === '}' ? -1 : 1;
    if (depth > 0) continue;
    const command = prompt.slice(start, index).replaceAll('{{args}}', '"${ARG}"');
    found.push({ ...codeAt(start, command, 'shell', 'inline'), trigger: 'load' });
  }
  return found;
}

/** A settings file with all but its prompts made blank, at the same offsets. It is undefined where there are none. */
export function promptsIn(file: SkillFile): string | undefined {
  const { nodes, locate } = settingsIn(file);
  const { text = '' } = file;
  const ranges = nodes.flatMap(({ key, keys, value }) =>
    typeof value === 'string' && IS_PROMPT.test(key) ? locate(keys, value) : [],
  );
  let prompts = '';
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    if (start >= prompts.length)
      prompts = prompts.padEnd(start, '\n') + text.slice(start, end).replaceAll('\\n', ' \n');
  }
  return prompts || undefined;
}

/** The code in the prompts that settings hold as strings. */
export function findCodeInPrompts(nodes: readonly Node[], locate: Locate, text: string): Code[] {
  return nodes.flatMap(({ key, keys, value }) => {
    if (typeof value !== 'string' || !IS_PROMPT.test(key)) return [];
    const found = [...findCodeInInstructions(value), ...findLoadTimeCode(value), ...findInjected(value)];
    if (found.length === 0) return [];
    const carrier = locate(keys, value);
    return found.map((code) => inString(code, value, carrier, text));
  });
}
