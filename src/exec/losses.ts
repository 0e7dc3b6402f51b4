import { isWithin } from '../effects/paths.ts';
import { absolute, realPath } from './access.ts';
import type { Authority } from './authority.ts';
import type { Examination, Loss } from './check/examine.ts';
import { startFolder } from './view.ts';

/** The losses that the user has not accepted. A write grant is consent to lose the files that it covers. */
export function ungrantedLosses({ losses, effects }: Examination, authority: Authority): Loss[] {
  const placed = (path: string): string => realPath(absolute(path, startFolder(authority)));
  const isWritable = (path: string): boolean =>
    authority.places.some((place) => place.kind === 'write' && isWithin(path, place.path));
  const deleted = new Set(effects.flatMap(({ kind, target }) => (kind === 'delete' ? placed(target) : [])));
  const checkouts = effects.flatMap((effect) =>
    effect.kind === 'run' && /(?:^|\/)git$/.test(effect.target) ? placed(effect.directory) : [],
  );
  // The name of a table, a bucket or a remote branch looks like a path, and is not one.
  return losses.filter(({ kind, target }) => {
    if (kind === 'work') return checkouts.length === 0 || !checkouts.every(isWritable);
    return !deleted.has(placed(target)) || !isWritable(placed(target));
  });
}
