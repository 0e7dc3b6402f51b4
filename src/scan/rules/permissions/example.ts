import type { Example } from '../../rule.ts';

/** A skill for a rule's examples, with these lines under `metadata`. */
export function declaring(metadata: string[], files: Example = {}): Example {
  const lines = [
    'name: report',
    'description: Writes the weekly report.',
    'metadata:',
    ...metadata.map((line) => `  ${line}`),
  ];
  return { 'SKILL.md': `---\n${lines.join('\n')}\n---\nWrite the report.\n`, ...files };
}
