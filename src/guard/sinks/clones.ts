import { isWithin } from '../../effects/paths.ts';
import { programName } from '../../effects/programs/index.ts';
import { addressOf } from '../../effects/specifiers.ts';
import type { Effect } from '../../effects/vocabulary.ts';
import type { Examination } from '../../exec/check/examine.ts';
import { absolute, type Setting } from '../../exec/check/places.ts';
import { oneOf } from '../../text/word-list.ts';
import type { Act } from './act.ts';
import { acquireAct } from './effects.ts';

const CLONE = 'git clone.';
const isBuilder = oneOf('npm pnpm yarn bun pip uv poetry cargo go bundle gem composer docker mvn gradle pytest');

/** The folders whose code a build tool runs: the one that it starts in, and any that it is given. */
function builtIn(effect: Effect): string[] {
  if (effect.kind !== 'run' || !isBuilder(programName(effect.target))) return [];
  return [effect.directory, ...effect.args.map((word) => absolute(word, effect.directory))];
}

/** To clone a repository is only to read it. To run or build what is in the clone is to acquire it. */
export function cloneActs({ effects, started }: Examination, { cwd, surroundings }: Setting): Act[] {
  const all = [...(surroundings?.earlier ?? []), ...effects];
  const clones = all.filter((effect) => effect.kind === 'set').filter(({ target }) => target.startsWith(CLONE));
  const used = clones.length > 0 ? [...started, ...effects.flatMap(builtIn)].map((path) => absolute(path, cwd)) : [];
  return clones.flatMap(({ target, value }): Act[] => {
    if (!used.some((path) => isWithin(path, absolute(target.slice(CLONE.length), cwd)))) return [];
    return [acquireAct('runs code from a clone', { ecosystem: 'other', address: addressOf(value) ?? value })];
  });
}
