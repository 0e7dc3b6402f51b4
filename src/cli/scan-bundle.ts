import { loadedLanguages } from '../effects/analyse.ts';
import { register } from './commands/scan.ts';
import { runProgram } from './program.ts';

/**
 * V8 expects a program to run for long. Left alone it spends over a third of a batch's CPU time on optimising, again
 * in each thread, and earns little of that back. These make it optimise only the hottest functions, each by itself.
 */
async function optimiseLess(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--no-turbo-inlining');
  // V8 complains of a flag that it does not know, and later versions count calls in place of this budget.
  if (process.versions.v8.startsWith('11.')) setFlagsFromString('--interrupt-budget=400000');
}

/** Runs `taintline scan`. Returns the kind of work that it was, if the code compiled for it is worth keeping. */
export async function runScan(): Promise<string | undefined> {
  let tuning: Promise<void> | undefined;
  process.once('worker', () => {
    tuning = optimiseLess();
  });
  await runProgram(register);
  // Code that was compiled under other flags would be refused at the next start.
  return tuning ? undefined : ['scan', process.exitCode, ...loadedLanguages()].join(' ');
}
