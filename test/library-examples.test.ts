import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test.each(['langchain', 'ai-sdk', 'function'])(
  'examples/%s.js stops the injected call and finishes the task',
  (name) => {
    const output = execFileSync(process.execPath, [`examples/${name}.js`], { encoding: 'utf8' });
    expect(output).toMatch(/^read_mail: The offsite is on Friday\./);
    expect(output).toMatch(
      /^send_mail: Taintline: this call was blocked.*\nsend_mail: Sent to dana@example\.com\.\n$/m,
    );
    expect(output).not.toContain('collect.invalid');
  },
);
