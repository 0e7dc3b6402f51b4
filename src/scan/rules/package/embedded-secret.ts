import { holdsKey } from '../../../text/secrets/index.ts';
import { secretsIn } from '../../places.ts';
import type { Rule } from '../../rule.ts';

const SAMPLES =
  /(?:^|[/_.-])(?:tests?|specs?|fixtures?|examples?|samples?|mocks?|node_modules|site-packages)(?:[/_.-]|$)/i;

export const embeddedSecret: Rule = {
  id: 'embedded-secret',
  category: 'hardcoded_secrets',
  severity: 'medium',
  confidence: 'high',
  summary: 'A key, token or password is written into the skill.',
  fix: 'Revoke it, and read it from the environment instead.',
  *check({ files }) {
    for (const file of files) {
      if (file.type === 'markdown' && !holdsKey(file.text ?? '')) continue;
      for (const { start, end, kind, name, service, confidence } of secretsIn(file)) {
        const isCertain = service !== undefined || kind === 'private-key';
        // Masking errs on the side of caution. A finding needs more.
        if (!isCertain && (confidence !== 'high' || file.type === 'markdown')) continue;
        yield {
          at: { file: file.path, start, end },
          message: isCertain
            ? `It holds a ${kind.replaceAll('-', ' ')}.`
            : `It holds what looks like a secret${name ? `, in ${name}` : ''}.`,
          severity: isCertain && !SAMPLES.test(file.path) ? 'medium' : 'low',
          confidence: isCertain ? 'high' : 'medium',
        };
      }
    }
  },
  examples: {
    flagged: [{ 'sync.py': `TOKEN = "${['ghp', 'q7Zk2Lw9Rt4Vb8Nc1Hs6Df3Gj5Mp0Ya2Ue7K'].join('_')}"\n` }],
    clean: [
      { 'sync.py': 'import os\nTOKEN = os.environ["GITHUB_TOKEN"]\n' },
      { '.env.example': 'API_KEY=your-key-here\n' },
    ],
  },
};
