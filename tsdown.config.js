import { existsSync } from 'node:fs';
import { defineConfig } from 'tsdown';

const entries = {
  scan: 'src/scan/index.ts',
  'scan-worker': 'src/scan/worker.ts',
  guard: 'src/guard/index.ts',
  exec: 'src/exec/index.ts',
  langchain: 'src/adapters/langchain.ts',
  'ai-sdk': 'src/adapters/ai-sdk.ts',
};

// Node takes several times longer to load these file by file, which a hook or a cold scan cannot afford.
const onStartUpPath = [
  '@exodus/bytes',
  'commander',
  'entities',
  'env-paths',
  'get-east-asian-width',
  'p-limit',
  'parse5',
  'picocolors',
  'picomatch',
  'proper-lockfile',
  'unbash',
  'write-file-atomic',
  'yaml',
  'zod',
];

const common = {
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warn',
  deps: { alwaysBundle: onStartUpPath.map((name) => new RegExp(`^${name}(?:/|$)`)), onlyBundle: false },
};

// See src/cli/bin.ts for why these two are CommonJS.
const script = { ...common, format: 'cjs', dts: false, checks: { legacyCjs: false } };

export default defineConfig([
  {
    ...common,
    entry: Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path))),
    fixedExtension: false,
    shims: true,
  },
  { ...script, entry: { taintline: 'src/cli/bin.ts' } },
  {
    ...script,
    entry: { main: 'src/cli/main.ts' },
    outDir: 'dist/cli',
    outputOptions: { chunkFileNames: '[name].cjs', dynamicImportInCjs: false, comments: false },
  },
]);
