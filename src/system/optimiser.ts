/** On less text V8 optimises little anyway, and on more the optimised code has the time to pay for itself. */
const [SHORTEST, LONGEST] = [4000, 300_000];

let endsSoon = false;

/** For a process that does one small job. V8's flags hold for the whole process, so the library never calls this. */
export function expectShortRun(): void {
  endsSoon = ![...process.execArgv, process.env.NODE_OPTIONS ?? ''].some((option) => /jitless|no.opt/.test(option));
}

/**
 * Does work on a text of this length. In a short run V8's optimiser is off meanwhile, since it would take twice the
 * work's own CPU time. The flag is put back because cached code is refused under any other flags than it was made with.
 */
export function sparingOptimiser<T>(length: number, work: () => T): T {
  if (!endsSoon || length < SHORTEST || length > LONGEST) return work();
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-opt');
  try {
    return work();
  } finally {
    setFlagsFromString('--opt');
  }
}
