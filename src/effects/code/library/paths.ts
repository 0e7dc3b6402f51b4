import { baseName } from '../../paths.ts';
import { HOLE } from '../../vocabulary.ts';
import { each, list, text } from '../machine/data.ts';
import type { Behaviour, Datum } from '../machine/types.ts';
import { joinPaths } from '../machine/operators.ts';
import { option, type Pick } from './table.ts';

/** A name that is the same wherever this call's result goes. */
export const temporaryPath: Behaviour = (call) =>
  text(`/tmp/tmp${call.span.start}${option(call, 'suffix').text.replace(HOLE, '')}`);

export const joinsPaths: Behaviour = (call) => (call.args.length === 0 ? text('.') : joinPaths(call.args));

export function parentOf(path: Datum): Datum {
  return each(path, ({ text: spelled, from }) => {
    const name = baseName(spelled);
    if (name === '.' || name === '..' || name === '~') return text(name === '.' ? '..' : `${spelled}/..`, from);
    // A hole may hold slashes of its own.
    if (name.includes(HOLE)) return text(spelled.slice(0, spelled.lastIndexOf(HOLE) + 1), from);
    return text(spelled.includes('/') ? spelled.slice(0, Math.max(spelled.lastIndexOf('/'), 1)) : '.', from);
  });
}

export function nameOf(path: Datum): Datum {
  return each(path, (one) => text(baseName(one.text), one.from));
}

/** The paths in a folder that match a pattern. */
export function matches(folder: Pick, pattern: Pick): Behaviour {
  return (call) => list([joinPaths([folder(call), pattern(call)])], false);
}

export const listsNames: Behaviour = ({ args: [folder] }) =>
  list([text(folder?.text === '.' ? `./${HOLE}` : HOLE)], false);
