import { spawnSync } from 'node:child_process';

/** The path of a program on PATH, or undefined. */
export function which(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout.trim() || undefined;
}

/** For `describe.skipIf(lacks('Redis', which('redis-server')))`: says what is skipped, and in CI fails instead. */
export function lacks(what, available) {
  if (available) return false;
  if (process.env.TAINTLINE_TEST_NO_SKIP) throw new Error(`These tests need ${what}, and CI allows no skips.`);
  console.warn(`Skipping the tests that need ${what}.`);
  return true;
}
