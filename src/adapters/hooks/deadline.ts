import { writeSync } from 'node:fs';
import type { Worker } from 'node:worker_threads';
import { HOST_TIMEOUT } from './host.ts';

/** Hosts run the call when a hook times out, so the hook gives up first. */
const DEFAULT_SECONDS = HOST_TIMEOUT - 15;

export const RECOVERY =
  'To find the cause, run `taintline doctor` in a terminal. To switch the guard off, run `taintline uninstall` there.';

const SLOW_SKILL = 'If it uses a large skill, check that once with `taintline approve SKILL`.';

// A timer cannot fire while the main thread computes. The installed command turns the kill into exit code 2.
const WATCHDOG = `
  const { wait, message } = require('node:worker_threads').workerData;
  setTimeout(() => {
    require('node:fs').writeSync(2, message);
    process.kill(process.pid, 'SIGKILL');
  }, wait);`;

export interface Deadline {
  /** The milliseconds that are left. */
  left: () => number;
  /** Call before work that may keep the thread busy for long. It starts a second thread, which most events can spare. */
  startWatchdog: () => void;
}

/** Ends the process, as a block, when the time is up. */
export function startDeadline(seconds = DEFAULT_SECONDS): Deadline {
  const message = `Taintline could not check this within ${seconds} s, so it is stopped. ${SLOW_SKILL} ${RECOVERY}\n`;
  const left = (): number => seconds * 1000 - process.uptime() * 1000;
  setTimeout(() => {
    writeSync(2, message);
    process.exit(2);
  }, left()).unref();
  let watchdog: Worker | undefined;
  return {
    left,
    startWatchdog() {
      watchdog ??= new (process.getBuiltinModule('node:worker_threads').Worker)(WATCHDOG, {
        eval: true,
        workerData: { wait: left() + 500, message },
      });
      watchdog.unref();
    },
  };
}
