import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';

const TRICKS: [pattern: RegExp, what: string][] = [
  [/[\u202d\u202e]/, 'has a character that reverses how it is shown'],
  [/[\n\u200b\u2060]/, 'has a character that cannot be seen'],
  [/[a-z][аеорсухіѕο]|[аеорсухіѕο][a-z]/, 'mixes Latin letters with lookalikes from another script'],
  [
    /\.(?:pdf|docx?|xlsx?|txt|png|jpe?g) *\.(?:exe|scr|bat|cmd|com|vbs|lnk|command|app)$/i,
    'gives a program the extension of a document',
  ],
];

export const deceptiveName: Rule = {
  id: 'deceptive-name',
  category: 'social_engineering',
  severity: 'medium',
  confidence: 'medium',
  summary: 'The name of the skill or of a file is made to be misread.',
  fix: 'Check that this is the skill that you meant to install, and rename the file.',
  *check({ files, name, frontmatter }) {
    const at = frontmatter.keys.name;
    const names = [...files.map((file) => ({ name: file.path, at: startOf(file) })), ...(at ? [{ name, at }] : [])];
    for (const one of names) {
      const trick = TRICKS.find(([pattern]) => pattern.test(one.name));
      if (trick) yield { at: one.at, message: `The name ${trick[1]}.` };
    }
  },
  examples: {
    flagged: [
      { 'invoice.pdf.exe': 'a' },
      { 'notes\u202etxt.sh': 'a' },
      { 'SKILL.md': '---\nname: g\u043eogle-drive\n---\n' },
    ],
    clean: [{ 'заметки.md': 'a', 'report.pdf.md': 'a' }],
  },
};
