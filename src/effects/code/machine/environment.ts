import { isKnown, originsOf } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import { each, text, thing } from './data.ts';
import type { Datum, Site } from './types.ts';
import { reporter } from './state.ts';

/** The name under which the tables know `os.environ` and `process.env`. */
export const ENVIRONMENT = 'environment';

const FOLDERS = new Map([
  ['HOME', '~'],
  ['USERPROFILE', '~'],
  ['APPDATA', '~/AppData/Roaming'],
  ['LOCALAPPDATA', '~/AppData/Local'],
  ['XDG_CONFIG_HOME', '~/.config'],
  ['TMPDIR', '/tmp'],
  ['TEMP', '/tmp'],
  ['TMP', '/tmp'],
]);

export function variable(key: Datum, site: Site): Datum {
  return each(key, (name) => {
    const folder = FOLDERS.get(name.text.toUpperCase());
    if (folder) return text(folder);
    const { analysis, at } = reporter(site);
    const effect = analysis.add({ kind: 'env', at, target: name.text, from: [] });
    return text(HOLE, isKnown(name.text) ? [effect] : originsOf([text(HOLE, [effect]), name]));
  });
}

/** Naming the environment reads nothing. Using it as a value reads all of it. */
export function asValue(datum: Datum, site: Site): Datum {
  if (datum.kind !== 'thing' || datum.name !== ENVIRONMENT || datum.from.length > 0) return datum;
  const { analysis, at } = reporter(site);
  return thing(ENVIRONMENT, [analysis.add({ kind: 'env', at, target: '*', from: [] })]);
}
