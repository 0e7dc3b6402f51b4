import type { Surroundings } from '../../effects/machine.ts';
import type { Call } from '../call.ts';
import { carried } from '../origins/carried.ts';
import { storedSurroundings } from '../project/surroundings.ts';
import type { State } from '../state.ts';

/** What a call finds: what earlier calls left and, if it runs on this machine, the disk. */
export function surroundingsOf(state: State, { followLinks }: Call): Surroundings {
  return { earlier: carried(state), ...(followLinks && storedSurroundings()) };
}

/** The text of a file as the call finds it, or nothing if that is not known. */
export function textAt(path: string, { open, earlier }: Surroundings): string {
  const written = earlier?.find((effect) => effect.kind === 'write' && effect.target === path);
  return open?.(path) ?? (written?.kind === 'write' ? written.content : '');
}
