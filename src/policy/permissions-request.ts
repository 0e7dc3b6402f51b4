import { PERMISSION_KINDS, type Permissions, permissionsOf, permissionsShape } from './permissions.ts';

const PREFIX = 'taintline.';

export interface Request {
  permissions: Permissions;
  /** Entries that could not be understood, and so were left out. */
  problems: string[];
}

/**
 * What a skill's frontmatter asks for, or undefined if it asks for nothing. The Agent Skills specification allows only
 * strings under `metadata`, so each kind is a key such as `taintline.hosts`, holding a comma-separated list.
 */
export function requestOf({ metadata }: Record<string, unknown>): Request | undefined {
  if (typeof metadata !== 'object' || metadata === null) return undefined;
  const entries = Object.entries(metadata as Record<string, unknown>).filter(([key]) => /^taintline\b/.test(key));
  if (entries.length === 0) return undefined;

  const permissions = permissionsOf();
  const problems: string[] = [];
  for (const [key, value] of entries) {
    const kind = PERMISSION_KINDS.find((name) => key === PREFIX + name);
    if (!kind) {
      problems.push(`metadata.${key} is not one of ${PERMISSION_KINDS.map((name) => PREFIX + name).join(', ')}`);
      continue;
    }
    // Only a path can hold a space.
    const separator = ['read', 'write', 'create'].includes(kind) ? /[,\n]/ : /[,\s]/;
    const items: unknown[] = [value ?? []]
      .flat()
      .flatMap((item) => (typeof item === 'string' ? split(item, separator) : item));
    for (const item of items) {
      const { data, error } = permissionsShape[kind].safeParse([item]);
      if (error)
        problems.push(
          `metadata.${key}: ${typeof item === 'string' ? (error.issues[0]?.message ?? '') : 'give a string'}`,
        );
      else permissions[kind].push(...(data ?? []));
    }
  }
  return { permissions: permissionsOf(permissions), problems };
}

function split(list: string, separator: RegExp): string[] {
  return list
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
