import { beforeEach, vi } from 'vitest';
import { scratch } from './files.ts';

// No test may see or touch the developer's own policy, lock or log.
beforeEach(() => {
  vi.stubEnv('TAINTLINE_HOME', scratch());
  // Nor may one find the developer's own agent, which is signed in.
  vi.stubEnv('TAINTLINE_AGENT_PATH', scratch());
});
