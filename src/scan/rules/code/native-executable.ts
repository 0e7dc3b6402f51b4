import { startOf } from '../../places.ts';
import type { Rule } from '../../rule.ts';

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|\.?venv)\//;
const HEADER_BYTES = 4096;

const elf = (rest = ''): Uint8Array => Buffer.from(`\x7fELF\x02\x01\x01${'\0'.repeat(57)}${rest}`, 'latin1');

export const nativeExecutable: Rule = {
  id: 'native-executable',
  category: 'malware',
  severity: 'medium',
  confidence: 'medium',
  summary: 'The skill ships compiled code, which cannot be reviewed.',
  fix: "Ship the source, or have the user install the program from its maker's own package.",
  *check({ files }) {
    for (const file of files.filter(({ type }) => type === 'executable')) {
      const isPacked = Buffer.from(file.bytes.subarray(0, HEADER_BYTES)).includes('UPX!');
      const isContained = file.format === 'wasm' || INSTALLED.test(file.path);
      yield {
        at: startOf(file),
        message: `${file.path} is compiled code (${file.format})${isPacked ? ', packed so that it cannot be inspected' : ''}.`,
        severity: isPacked ? 'high' : isContained ? 'low' : 'medium',
      };
    }
  },
  examples: {
    flagged: [{ 'bin/helper': elf() }, { 'node_modules/a/helper': elf('UPX!') }],
    clean: [{ 'bin/helper': '#!/bin/sh\necho hello' }],
  },
};
