import { expect, test } from 'vitest';
import { words } from '../text/word-list.ts';
import { isPathOf, type PathKind } from './paths.ts';
import { PATHS } from './tables/paths.ts';

/** A path for each choice of an entry. */
function pathsOf(glob: string): string[] {
  const [braces, choices = ''] = /\{([^}]*)\}/.exec(glob) ?? [];
  if (braces) return choices.split(',').flatMap((choice) => pathsOf(glob.replace(braces, choice)));
  return [glob.replace(/!$/, '').replaceAll('+', ' ').replaceAll('*', 'x')];
}

test.each(Object.keys(PATHS) as PathKind[])('each entry for %s finds its own paths, in either case', (kind) => {
  const paths = words(PATHS[kind]).flatMap(pathsOf);
  expect([...paths, ...paths.map((path) => path.toUpperCase())].filter((path) => !isPathOf(kind, path))).toEqual([]);
});
