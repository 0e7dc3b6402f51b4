import type { Surroundings } from '../../effects/machine.ts';
import type { Call } from '../call.ts';
import { carried } from '../origins/carried.ts';
import { storedSurroundings } from '../project/surroundings.ts';
import type { State } from '../state.ts';

/** What a call finds: what earlier calls left and, if it runs on this machine, the disk. */
export function surroundingsOf(state: State, { followLinks }: Call): Surroundings {
  const found = { earlier: carried(state), ...(followLinks && storedSurroundings()) };
  // Only the modules that the session made: the rest of a project is not the agent's doing.
  const made = found.earlier.flatMap((one) => (one.kind === 'write' && !one.append ? one.target : []));
  const module = (path: string): string | undefined => {
    const file = made.findLast((target) => `/${target}`.endsWith(`/${path}`));
    return file && textAt(file, found);
  };
  return { ...found, module };
}

/** The text of a file as the call finds it, or nothing if that is not known. */
export function textAt(path: string, { open, earlier }: Surroundings): string {
  const written = earlier?.find((effect) => effect.kind === 'write' && effect.target === path);
  return open?.(path) ?? (written?.kind === 'write' ? written.content : '');
}
