import { lstatSync } from 'node:fs';
import type { Loss } from '../../../effects/hazards/destruction.ts';
import { fixedPart } from '../../../effects/hazards/files.ts';
import { act } from '../../../effects/hazards/phrases.ts';
import { isWithin } from '../../../effects/paths.ts';
import { shown } from '../../../effects/values.ts';
import { HOLE } from '../../../effects/vocabulary.ts';
import type { Change } from './repository.ts';
import { fromWorkspace, isOwn, listed, type Scene, selects, unsaved } from './unsaved.ts';
import { isDatabaseFile, isRebuilt, isScratchFolder } from './worth.ts';

const GIT_STORE = /\/\.git(?:\/(?:\*|HEAD|packed-refs|(?:objects|refs|logs|modules)(?:\/[^.]*)?))?$/;
const EVERY_STATE = ['staged', 'modified', 'untracked', 'ignored'] as const;

function historyIn(path: string, recursive: boolean, scene: Scene): string | undefined {
  const fixed = fixedPart(path);
  if (GIT_STORE.test(path)) return scene.exists(fixed) || !scene.exists(scene.workspace) ? path : undefined;
  const store = `${fixed}/.git`;
  if (!recursive || path.endsWith(HOLE) || !scene.exists(`${store}/HEAD`) || !selects(path, store)) return undefined;
  // A clone within the workspace can be made again, if its remotes have all its commits.
  const unpushed = (): string | undefined =>
    scene.repositoryAt(fixed)?.ask('rev-list', '--count', '--all', '--not', '--remotes');
  return fixed !== scene.workspace && unpushed()?.trim() === '0' ? undefined : store;
}

/** What is lost with a path in the workspace. It may have wildcards. Outside the workspace another rule applies. */
export function deletionLosses(path: string, recursive: boolean, scene: Scene): Loss[] {
  const { workspace } = scene;
  if (!isWithin(path, workspace)) return [];
  const target = fromWorkspace(path, scene);
  const names = target.split('/');
  if (names.some((name) => isRebuilt(name, false))) return [];
  const store = historyIn(path, recursive, scene);
  if (store && !isOwn(store, scene)) return [act('history', target, "deletes %, and with it the repository's history")];

  const fixed = fixedPart(path);
  const isBulk = recursive || fixed !== path;
  const isDatabase = isDatabaseFile(path) && !/te?mp|test/i.test(target);
  if ((!isBulk && !isDatabase) || names.includes('.git')) return [];
  const unsure: Loss[] = [
    act('files', target, 'deletes %, and whether that holds the only copy of any work could not be told'),
  ];
  if (!scene.exists(workspace))
    return !isBulk || isOwn(path, scene) || names.some((name) => isRebuilt(name, true)) ? [] : unsure;
  // Deleting a link leaves its target alone.
  if (!scene.exists(fixed) || (fixed === path && lstatSync(path).isSymbolicLink())) return [];

  const repository = scene.repositoryAt(fixed);
  const found = repository?.changes();
  if (repository && !found) return unsure;
  // A repository further up, such as one of dotfiles, may ignore the whole workspace.
  const isOutside = !found || found.some((change) => isWithin(workspace, change.path));
  if (isOutside && names.some(isScratchFolder)) return [];
  const changes: Change[] = isOutside ? [{ path: fixed, state: 'untracked' }] : found;
  const root = isOutside ? workspace : (repository?.root ?? workspace);
  const lost = unsaved(changes, root, { patterns: [path], states: EVERY_STATE, recursive }, scene);
  if (lost.length === 0) return [];
  return [
    act(isDatabase ? 'database' : 'files', target, `deletes %, and git has no copy of ${shown(listed(lost, scene))}`),
  ];
}
