import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,test,bench,training}/**/*.test.ts'],
    setupFiles: ['test/setup.ts'],
    // Many tests start real processes, which is slow on a busy runner.
    testTimeout: 60_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
  },
});
