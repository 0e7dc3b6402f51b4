import { Option } from 'commander';
import { GRACE_SECONDS } from '../server/limits.ts';
import { UsageError } from '../system/errors.ts';
import { notify } from './options.ts';

export function redisOption(description: string): Option {
  return new Option('--redis <url>', description).env('TAINTLINE_REDIS_URL');
}

/** Without the line break that a secret read from a file often has. */
export function tokenFromEnvironment(): string | undefined {
  const token = process.env.TAINTLINE_TOKEN?.trim();
  if (!token) return undefined;
  if (/^[\x21-\x7e]+$/.test(token)) return token;
  throw new UsageError(
    'TAINTLINE_TOKEN must fit in a header. Use ASCII letters, digits and punctuation, without spaces.',
  );
}

/** Waits for a signal, then stops. A second signal, or a stop that takes too long, ends the process at once. */
export async function runUntilSignal(stop: () => Promise<void>): Promise<void> {
  await new Promise<void>((resolve) => {
    function onSignal(): void {
      process.off('SIGINT', onSignal).off('SIGTERM', onSignal);
      resolve();
    }
    process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  });
  notify('Stopping, once the work in hand is done.');
  setTimeout(
    () => {
      notify('Stopped with work still in hand.');
      process.exit(1);
    },
    (GRACE_SECONDS + 2) * 1000,
  ).unref();
  await stop();
}
