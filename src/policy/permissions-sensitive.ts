import { hostKind } from '../effects/hosts.ts';
import { fromHome, isPathOf, isRooted, pathKind, resolvePath } from '../effects/paths.ts';
import type { PermissionKind } from './permissions.ts';

const PRIVILEGED = ['sudo', 'su', 'doas', 'pkexec'];

/** Why a permission is more than a skill should get by merely asking, if it is. */
export function sensitivityOf(kind: PermissionKind, value: string): string | undefined {
  if (kind === 'env') return undefined;
  if (kind === 'commands') return PRIVILEGED.includes(value) ? 'it raises privileges' : undefined;
  if (kind === 'hosts') {
    if (/^\*\.[^.]+$/.test(value)) return 'it covers a whole top-level domain';
    const sort = hostKind(value.replace('*', 'any'));
    if (sort === 'public' || sort === 'registry') return undefined;
    return ['loopback', 'private', 'metadata'].includes(sort)
      ? 'it is on this machine or its network'
      : 'anyone can receive data there';
  }
  const path = fromHome(resolvePath(value));
  const sort = pathKind(path);
  if (sort !== undefined && sort !== 'temporary' && sort !== 'stream')
    return `it is among the ${sort.replace('-', ' ')} paths`;
  if (path.startsWith('..') || (isRooted(path) && path.split('/').length <= 2 && !/^~\/\.\w/.test(path)))
    return 'it is a wide folder outside the workspace';
  return isPathOf('personal', path) || /^~\/\.(?:local|cache)(?:\/share)?$/.test(path)
    ? 'it holds personal files'
    : undefined;
}
