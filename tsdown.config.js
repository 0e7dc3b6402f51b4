import { existsSync } from 'node:fs';
import { defineConfig } from 'tsdown';

const entries = {
  cli: 'src/cli/main.ts',
  scan: 'src/scan/index.ts',
  'scan-worker': 'src/scan/worker.ts',
  guard: 'src/guard/index.ts',
  exec: 'src/exec/index.ts',
  langchain: 'src/adapters/langchain.ts',
  'ai-sdk': 'src/adapters/ai-sdk.ts',
};

// A hook is a new process for every tool call, and Node takes several times longer to load these file by file.
const onStartUpPath = [
  '@exodus/bytes',
  'commander',
  'entities',
  'env-paths',
  'markdown-it',
  'parse5',
  'picocolors',
  'picomatch',
  'proper-lockfile',
  'tldts',
  'unbash',
  'write-file-atomic',
  'yaml',
  'zod',
];

export default defineConfig({
  entry: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  shims: true,
  logLevel: 'warn',
  deps: { alwaysBundle: onStartUpPath.map((name) => new RegExp(`^${name}(?:/|$)`)), onlyBundle: false },
});
