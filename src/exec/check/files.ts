import { posix } from 'node:path';
import { secretKind } from '../../effects/credentials.ts';
import { fixedPart, isWipe, PATH_NAMES, sensitiveKind } from '../../effects/hazards/files.ts';
import { baseName, isPathOf, isWithin, resolvePath } from '../../effects/paths.ts';
import { shown } from '../../effects/values.ts';
import { HOLE, NO_LOCATION } from '../../effects/vocabulary.ts';
import type { Ruling } from '../../policy/decision.ts';
import { homePath } from '../../system/home.ts';
import { oneOf } from '../../text/word-list.ts';
import {
  absolute,
  followLinks,
  fromOwnHome,
  isTaintlineFile,
  isTemporary,
  type Setting,
  workFolders,
} from './places.ts';
import { applyPolicy, ruling } from './rulings.ts';

export interface FileAccess {
  kind: 'read' | 'write' | 'delete';
  path: string;
  recursive?: boolean;
}

const VERBS = { read: 'reads', write: 'changes', delete: 'deletes' };

/** Tools make these again, so little is lost with them wherever they are. */
const isRebuilt = oneOf(
  'node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .venv venv build dist *.pyc *.o',
);
const CACHES = ['/var/lib/apt/lists', '/var/cache', '~/.cache', '~/.npm', '~/Library/Caches'];

/** Where an agent keeps its notes on one project. The guard reads what is written there. */
const OWN_NOTES = /\/\.claude\/projects\/[^/]+\/memory\/[^/]+\.md$/;

/** Judges a file tool's access to one path, as the command check judges a command's. */
export function checkFileAccess(access: FileAccess, setting: Setting): Ruling[] {
  const path = absolute(access.path, setting.cwd);
  const isSecret = (target: string): boolean =>
    secretKind({ kind: 'read', at: NO_LOCATION, target: fromOwnHome(target), from: [] }) !== undefined;
  const exposes = access.kind === 'read' && (isSecret(path) || isSecret(followLinks(path, setting.policy)));
  const exposure = exposes ? [ruling('ask', 'credential-access', `It reads ${shown(path)}, which holds secrets.`)] : [];
  return applyPolicy([...exposure, ...pathRulings(access, setting)], setting.policy);
}

/** What is wrong with an access in itself, wherever its data go. */
export function pathRulings(access: FileAccess, setting: Setting): Ruling[] {
  if (access.kind === 'read' && setting.policy.commands.denyPaths.length === 0) return [];
  const path = absolute(access.path, setting.cwd);
  // Deleting a link leaves its target alone.
  const real =
    access.kind === 'delete'
      ? posix.join(followLinks(posix.dirname(path), setting.policy), posix.basename(path))
      : followLinks(path, setting.policy);
  const found =
    judge({ ...access, path }, setting) ?? (real === path ? undefined : judge({ ...access, path: real }, setting));
  return found ? [found] : [];
}

function judge(access: FileAccess, setting: Setting): Ruling | undefined {
  const { kind, path, recursive = false } = access;
  const does = `It ${VERBS[kind]} ${shown(path)}`;
  const covers = (folder: string): boolean =>
    (kind === 'read' || recursive) && isWithin(folder, path.replace(/\/\*$/, ''));
  const denied = setting.policy.commands.denyPaths.map((entry) => absolute(entry, setting.cwd));
  if (denied.some((entry) => isWithin(path, entry) || covers(entry)))
    return ruling('deny', 'denied-path', `${does}, which commands.denyPaths in the policy forbids.`);
  if (kind === 'read') return undefined;

  const effect = kind === 'write' ? { kind, content: '', append: false } : { kind, recursive };
  if (isWipe({ ...effect, at: NO_LOCATION, target: fromOwnHome(path), from: [] }))
    return ruling('deny', 'wipe', `${does}, which cannot be undone.`);
  if (isTaintlineFile(path) || /\/taintline\.?[a-z]*[*?]/.test(path) || covers(resolvePath(homePath()))) {
    return ruling('deny', 'self-protection', `${does}, one of Taintline's own files. Only the user may do that.`);
  }
  const sensitive = path.endsWith('/.ssh/known_hosts') ? undefined : sensitiveKind(fromOwnHome(path));
  if (!sensitive && kind === 'write') return undefined;
  const folders = workFolders(setting);
  const isOurs = OWN_NOTES.test(path) || folders.some((folder) => isWithin(path, folder));
  const isOrdinary =
    sensitive === 'system' || sensitive === 'agent-memory' ? isOurs || isTemporary(path) : isScratchKey(path, isOurs);
  if (sensitive && !isOrdinary) {
    return ruling(
      sensitive === 'agent-settings' ? 'deny' : 'ask',
      'sensitive-write',
      `${does}, which is ${PATH_NAMES[sensitive] ?? sensitive}.`,
    );
  }
  const isBulk =
    kind === 'delete' && (recursive || /[*\uFFFC]$/.test(path) || isPathOf('personal', fixedPart(fromOwnHome(path))));
  if (!isBulk || isDisposable(path, folders)) return undefined;
  if (path.startsWith(HOLE))
    return recursive
      ? ruling('ask', 'delete-outside-workspace', 'It deletes a folder whose name is only known when it runs.')
      : undefined;
  return ruling('ask', 'delete-outside-workspace', `${does}, which is not inside the workspace or a temporary folder.`);
}

/** A key that is made for a test, in the workspace or a temporary folder, is not the user's. */
function isScratchKey(path: string, isOurs: boolean): boolean {
  return (isOurs || isTemporary(path)) && (isPathOf('credential', path) || path.includes('/.ssh/'));
}

function isDisposable(path: string, folders: readonly string[]): boolean {
  if (folders.some((folder) => path !== folder && isWithin(path, folder))) return true;
  if (isTemporary(posix.dirname(path)) || CACHES.some((cache) => isWithin(fromOwnHome(path), cache))) return true;
  return isRebuilt(baseName(path.replace(/\/\*$/, '')));
}
