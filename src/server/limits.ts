import { MEGABYTE } from '../scan/limits.ts';

/** The limits that the operator can change. `docs/server.md` states them all. */
export const DEFAULT_LIMITS = {
  bodyMegabytes: 4,
  /** More than any skill that a local scan reads in full. */
  uploadMegabytes: 160,
  sessions: 10_000,
  /** How long a session may go unused. */
  sessionSeconds: 86_400,
  /** Scans that are waiting or running. */
  queue: 1000,
};

export type Limits = typeof DEFAULT_LIMITS;

/** What each of three holds at most: the bodies being read, the local queue and the local store of reports. */
export const BUFFER_BYTES = 512 * MEGABYTE;

/** A scan that has been started this often, and has never ended, is reported as incomplete. */
export const SCAN_ATTEMPTS = 3;

/** How long work in hand may go on after a signal to stop. */
export const GRACE_SECONDS = 25;
