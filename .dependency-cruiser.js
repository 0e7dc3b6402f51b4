// A layer may import only the layers after it.
const layers = [
  'cli',
  'server',
  'eval',
  'adapters',
  'guard',
  'exec',
  'scan',
  'llm',
  'audit',
  'policy',
  'effects',
  'text',
  'system',
];

export default {
  forbidden: [
    ...layers.slice(1).map((layer, index) => ({
      name: `${layer}-imports-down`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${layers.slice(0, index + 1).join('|')})/` },
    })),
    {
      name: 'analysis-does-no-io',
      severity: 'error',
      from: { path: '^src/(text|effects)/' },
      to: { path: '^(node:)?(fs|net|https?|dns|child_process)(/|$)' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true },
    },
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: 'node_modules', exclude: '\\.test\\.ts$' },
};
