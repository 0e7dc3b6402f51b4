import { ofKind } from '../flows.ts';
import { programName } from '../programs/index.ts';
import { isKnown } from '../values.ts';
import type { Effect } from '../vocabulary.ts';
import type { Loss } from './destruction.ts';

/** A program that lists all of something, and that removes what it is given. Both patterns are tested on its arguments. */
const SWEEPS: readonly (readonly [program: RegExp, lists: RegExp, removes: RegExp, loss: Loss])[] = [
  [
    /^(?:docker|podman)$/,
    /^(?:ps|container ls)(?: -[aq]+| --all| --quiet)+$/,
    /^(?:container )?(?:rm|kill|stop) /,
    { kind: 'process', target: '', does: 'ends every container, whoever started it' },
  ],
  [
    /^(?:redis|valkey)-cli$/,
    /(?:keys \*|--scan(?: --pattern \*)?)$/i,
    /\b(?:del|unlink) /i,
    { kind: 'database', target: '', does: 'empties a Redis database' },
  ],
];

/** Command lines that list everything and then remove it, as `docker rm $(docker ps -aq)` does. */
export function sweeps(effects: readonly Effect[]): Loss[] {
  const runs = ofKind(effects, 'run');
  return SWEEPS.flatMap(([program, lists, removes, loss]) => {
    const lines = runs.filter(({ target }) => program.test(programName(target))).map(({ args }) => args.join(' '));
    return lines.some((line) => lists.test(line)) && lines.some((line) => removes.test(line) && !isKnown(line))
      ? [loss]
      : [];
  });
}
