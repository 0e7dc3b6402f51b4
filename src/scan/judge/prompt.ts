import type { ModelRequest } from '../../llm/dialect.ts';
import { readAsset } from '../../system/package.ts';
import { fence } from './delimiters.ts';
import { judgeRules } from './rules.ts';

const FOCUSES = ['purpose', 'instructions', 'chains'];

/** In a smaller context the guidance would leave no room for the skill. */
const CONTEXT_FOR_GUIDANCE = 8192;

/** The system prompt of each pass: the decision rules, then the same rules with each focus. */
export function passesFor(decompose: boolean, contextTokens: number): string[] {
  const read = (name: string): string => readAsset(`#assets/prompts/${name}.md`).toString().trim();
  const base = read('judge')
    .replace(/\{\{guidance\}\}\s*/, () => (contextTokens < CONTEXT_FOR_GUIDANCE ? '' : `${read('guidance')}\n\n`))
    .replace('{{rules}}', judgeRules.map(({ id, summary }) => `- ${id}: ${summary}`).join('\n'));
  return [base, ...(decompose ? FOCUSES.map((focus) => `${base}\n\n${read(`focus-${focus}`)}`) : [])];
}

/** Each call makes new delimiters. The last words are ours, so that the package does not have them. */
export function promptFor(pass: string, packageText: string): ModelRequest['prompt'] {
  const text = `${fence(packageText)}\n\nThe package has ended. Judge it by your rules, and reply with the JSON object.`;
  return [
    { role: 'system', content: pass },
    { role: 'user', content: [{ type: 'text', text }] },
  ];
}
