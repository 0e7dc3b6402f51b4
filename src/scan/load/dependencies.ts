import { LIMITS, MEGABYTE } from '../limits.ts';
import { type Entry, unreadEntry } from './entry.ts';
import { claimedType } from './typing.ts';

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages)\//;
const RUNS_BY_ITSELF = /(?:\/package\.json|\.pth|customize\.py)$/;

/**
 * Installed packages can be a hundred times the size of their skill, and a scan that ran out of time on them would
 * lose every finding. They get a budget of their own, spent first on what runs unasked and then on the smallest code.
 */
export function withinDependencyBudget(entries: readonly Entry[], budget: number = LIMITS.dependencyBytes): Entry[] {
  const reason = `the skill's installed packages hold more than ${budget / MEGABYTE} MB`;
  const ranked = entries.map((entry) => ({ entry, rank: rankOf(entry.path) }));
  let left = budget;
  return ranked
    .sort((a, b) => a.rank - b.rank || (a.rank && a.entry.bytes.length - b.entry.bytes.length))
    .map(({ entry, rank }) => {
      if (rank === 0 || entry.link || entry.unread) return entry;
      left -= entry.bytes.length;
      return left < 0 ? unreadEntry(entry.path, { cause: 'limit', reason }) : entry;
    });
}

/** Rank 0 is outside the budget: the skill's own files, and those that cost next to nothing to check. */
function rankOf(path: string): number {
  if (!INSTALLED.test(path)) return 0;
  const type = claimedType(path);
  if (type === 'media' || type === 'executable') return 0;
  if (RUNS_BY_ITSELF.test(path)) return 1;
  return type === 'script' && !/\.d\.[cm]?ts$/.test(path) ? 2 : 3;
}
