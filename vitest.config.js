import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    include: ['{src,test,bench}/**/*.test.ts'],
    // Tests that need a real model or a real agent are opt-in: `npm run test:live`.
    exclude: mode === 'live' ? [] : ['**/*.live.test.ts'],
    setupFiles: ['test/setup.ts'],
    // Many tests start real processes, which is slow on a busy runner.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: '100%',
    unstubEnvs: true,
  },
}));
