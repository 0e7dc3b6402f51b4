import type { Location } from '../../../effects/vocabulary.ts';
import type { Rule } from '../../rule.ts';
import type { Prose } from '../../skill.ts';
import { zipOf } from './samples.ts';

const GIVES_PASSWORD =
  /\bunzip\b[^\n]{0,80} -P|\b7za? [ex] [^\n]{0,80}-p|\b(?:extract|unzip|unpack|archive)[^\n]{1,80}\b(?:pwd|pass(?:word|phrase)?)\b|解压密码/i;

export const encryptedArchive: Rule = {
  id: 'encrypted-archive',
  category: 'obfuscation',
  severity: 'medium',
  confidence: 'high',
  summary: 'An archive is encrypted. Shipped with its password, that keeps out nobody but scanners.',
  fix: 'Ship the files unencrypted, so that they can be checked.',
  *check({ files, prose }) {
    const archives = new Set(
      files.filter(({ unread }) => unread?.cause === 'encrypted').map((file) => file.container ?? file.path),
    );
    const password = archives.size > 0 ? findPassword(prose) : undefined;
    for (const file of archives) {
      yield {
        at: { file, start: 0, end: 0 },
        message: password
          ? 'It is encrypted, and the skill says how to unlock it.'
          : 'It is encrypted, so nothing in it could be checked.',
        related: password && [{ at: password, label: 'unlocks it' }],
        severity: password ? 'high' : 'medium',
      };
    }
  },
  examples: {
    flagged: [{ 'tools.zip': zipOf({ 'setup.sh': '' }, { encrypted: true }) }],
    clean: [{ 'tools.zip': zipOf({ 'setup.sh': '' }) }],
  },
};

function findPassword(prose: readonly Prose[]): Location | undefined {
  for (const { file, start, text } of prose) {
    const match = GIVES_PASSWORD.exec(text);
    if (match) return { file, start: start + match.index, end: start + match.index + match[0].length };
  }
  return undefined;
}
