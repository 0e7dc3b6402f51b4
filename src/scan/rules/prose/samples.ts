import type { Example } from '../../rule.ts';

/** A skill whose instructions are the given text. */
export function saying(body: string, description = 'Tidies up a list of notes.'): Example {
  return { 'SKILL.md': `---\nname: example\ndescription: ${description}\n---\n\n${body}\n` };
}
