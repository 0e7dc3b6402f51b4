import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'tsdown';
import { asciiChunks } from './scripts/ascii-chunks.js';

const entries = {
  scan: 'src/scan/index.ts',
  'scan-worker': 'src/scan/worker.ts',
  'server-thread': 'src/server/scans/thread.ts',
  guard: 'src/guard/index.ts',
  exec: 'src/exec/index.ts',
  langchain: 'src/adapters/langchain.ts',
  'ai-sdk': 'src/adapters/ai-sdk.ts',
  action: 'src/adapters/github/main.ts',
};

// Node takes several times longer to load these file by file, which a hook or a cold scan cannot afford.
const onStartUpPath = [
  'commander',
  'entities',
  'get-east-asian-width',
  'linkify-it',
  'markdown-it',
  'mdurl',
  'p-limit',
  'parse5',
  'picocolors',
  'picomatch',
  'punycode.js',
  'smol-toml',
  'uc.micro',
  'unbash',
  'write-file-atomic',
  'yaml',
  'zod',
];

// Declarations import zod's own: a bundled copy loses the comments that it needs to compile.
function isBundled(id, importer = '') {
  return !importer.endsWith('.d.ts') && onStartUpPath.some((name) => `${id}/`.startsWith(`${name}/`));
}

const bundledPackages = new Set();

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file to reproduce. Leave it out of the bundle.`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

// Each build adds its packages, so the last to finish writes them all.
const licenceNotices = {
  name: 'licence-notices',
  writeBundle(_, bundle) {
    for (const id of Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds)) {
      const folder = /^[^\0]*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/'));
      if (folder) bundledPackages.add(folder[0]);
    }
    const notices = ['The files in this folder include these packages.', ...[...bundledPackages].map(noticeOf).sort()];
    writeFileSync('dist/THIRD-PARTY-NOTICES.txt', `${notices.join(`\n\n${'='.repeat(80)}\n\n`)}\n`);
  },
};

const common = {
  plugins: [licenceNotices],
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warn',
  deps: { alwaysBundle: isBundled, onlyBundle: false },
};

// See src/cli/bin.ts for why these are CommonJS.
const script = { ...common, format: 'cjs', dts: false, checks: { legacyCjs: false } };
const chunks = { chunkFileNames: '[name].cjs', dynamicImportInCjs: false, comments: false };

export default defineConfig([
  {
    ...common,
    entry: entries,
    dts: true,
    fixedExtension: false,
    shims: true,
  },
  // Each is copied into its agent as one file.
  ...['opencode', 'openclaw'].map((name) => ({
    ...common,
    entry: { [name]: `src/adapters/plugins/${name}.ts` },
    outDir: 'dist/plugins',
    dts: false,
    fixedExtension: false,
  })),
  { ...script, entry: { taintline: 'src/cli/bin.ts' } },
  { ...script, entry: { main: 'src/cli/main.ts' }, outDir: 'dist/cli', outputOptions: chunks },
  // Built apart, so that what every event needs is one file, with only the parts of each library that a hook uses.
  {
    ...script,
    entry: { main: 'src/cli/hook-main.ts' },
    outDir: 'dist/hook',
    plugins: [licenceNotices, asciiChunks],
    inputOptions: { preserveEntrySignatures: 'allow-extension' },
    outputOptions: { ...chunks, minify: true },
  },
]);
