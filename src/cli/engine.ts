/**
 * V8 expects a program to run for long. Left alone it spends over a third of a batch's CPU time on optimising, again
 * in each thread, and earns little of that back. The flags hold for the whole process, so the library sets none.
 */
const FOR_BATCHES = [
  '--max-inlined-bytecode-size-cumulative=150',
  // Strings alone come in more shapes than the default of four, and syntax trees in many more.
  '--max-valid-polymorphic-map-count=16',
  // By default each thread's heap may grow to four times what is alive in it.
  '--heap-growing-percent=50',
];

let tuned = false;

/** Call this before any thread starts. */
export async function tuneForBatch(): Promise<void> {
  // V8 complains of a flag that it does not know, and these are not promised to last.
  const major = parseInt(process.versions.v8);
  if (major > 13) return;
  const { setFlagsFromString } = await import('node:v8');
  for (const flag of FOR_BATCHES) setFlagsFromString(flag);
  setFlagsFromString(major === 11 ? '--interrupt-budget=300000' : '--invocation-count-for-turbofan=12000');
  tuned = true;
}

/** Code that was compiled under other flags would be refused at the next start, and is not worth keeping. */
export function isTuned(): boolean {
  return tuned;
}
