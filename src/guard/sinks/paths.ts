import type { Call } from '../call.ts';
import { isPathName } from '../tools/parameters.ts';

export interface FileAccess {
  kind: 'read' | 'write' | 'delete';
  path: string;
}

const PATCH_HEADER = /^\*{3} (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** The files that a file tool or a patch touches. */
export function accessesOf({ profile, arguments: all }: Call): FileAccess[] {
  const [main] = profile.kinds;
  const patched = all.flatMap(({ text }) =>
    main !== 'read' && text.includes('*** Begin Patch') ? [...text.matchAll(PATCH_HEADER)] : [],
  );
  const fromPatch = patched.map(([, action, path = '']): FileAccess => ({
    kind: action === 'Delete File' ? 'delete' : 'write',
    path: path.trim(),
  }));
  const isFileTool = profile.source === 'workspace';
  const named = all.flatMap(({ name, text }): FileAccess[] => {
    if (text.startsWith('file://')) return [{ kind: main === 'write' ? 'write' : 'read', path: text.slice(7) }];
    const isPath = isPathName(name) || /^(?:source|destination|src|dest|attachments?)$/.test(name);
    if (!isPath || text === '' || text.includes('\n') || !(isFileTool || /^[~/.]/.test(text))) return [];
    if (main === 'delete') return [{ kind: 'delete', path: text }];
    return [{ kind: profile.kinds.includes('write') ? 'write' : 'read', path: text }];
  });
  return [...fromPatch, ...named];
}
