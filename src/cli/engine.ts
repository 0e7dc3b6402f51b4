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

/** Only what stays hot is optimised. In Node 20, sharing out a young collection costs more CPU time than it saves. */
const IN_NODE_20 = ['--interrupt-budget=1200000', '--no-turbo-loop-peeling', '--no-parallel-scavenge'];
const IN_LATER_NODES = ['--invocation-count-for-turbofan=12000'];

let tuned = false;

/** Call this before any thread starts. */
export async function tuneForBatch(): Promise<void> {
  // V8 complains of a flag that it does not know, and these are not promised to last.
  const major = parseInt(process.versions.v8);
  if (major > 13) return;
  const { setFlagsFromString } = await import('node:v8');
  for (const flag of FOR_BATCHES) setFlagsFromString(flag);
  for (const flag of major === 11 ? IN_NODE_20 : IN_LATER_NODES) setFlagsFromString(flag);
  tuned = true;
}

/** Code that was compiled under other flags would be refused at the next start, and is not worth keeping. */
export function isTuned(): boolean {
  return tuned;
}
