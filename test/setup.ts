import { beforeEach, vi } from 'vitest';
import { scratch } from './files.ts';

// No test may see or touch the developer's own policy, lock or log.
beforeEach(() => {
  vi.stubEnv('TAINTLINE_HOME', scratch());
});
