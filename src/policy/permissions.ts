import * as z from 'zod/mini';

export const PERMISSION_KINDS = ['read', 'write', 'create', 'commands', 'hosts', 'env'] as const;
export type PermissionKind = (typeof PERMISSION_KINDS)[number];

/** What a skill asks for, or what the user gives. A relative path counts from the workspace, and `~` is the home folder. */
export type Permissions = Record<PermissionKind, string[]>;

const HOST_NAME = String.raw`(?:\*\.)?[\w-]+(?:\.[\w-]+)*`;
const IPV6 = String.raw`\[[\da-f:.]+\]`;
const UNITS = { k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };

function matching(pattern: RegExp, expected: string): z.ZodMiniString<string> {
  return z.string().check(z.regex(pattern, { error: ({ input }) => `"${input}" is not ${expected}` }));
}

const path = matching(/^[^\p{Cc}*]+$/u, 'a path. Name a file or folder, without wildcards');
const command = matching(/^[^\s\p{Cc}*]+$/u, "one program's name");
const host = matching(
  new RegExp(String.raw`^(?:${HOST_NAME}|${IPV6})(?::\d{1,5})?$`, 'i'),
  'a host, such as example.com, *.example.com or 10.0.0.5:8080',
);
const variable = matching(/^[a-z_]\w*$/i, "a variable's name");

function listOf(item: z.ZodMiniString<string>, meaning: string): z.ZodMiniOptional<z.ZodMiniArray<typeof item>> {
  return z.optional(z.array(item)).check(z.describe(meaning));
}

export const permissionsShape = {
  read: listOf(path, 'Files and folders that may be read.'),
  write: listOf(path, 'Files and folders that may be read, changed and deleted.'),
  create: listOf(path, 'Folders that may be read and added to. What is in them already cannot be changed.'),
  commands: listOf(command, 'Programs that a command line may start.'),
  hosts: listOf(host, 'Hosts that may be reached. Without a port, on 80 and 443.'),
  env: listOf(variable, 'Environment variables that are passed in.'),
};

export const limitShape = {
  memory: matching(/^[1-9]\d{0,6}[kmg](?:i?b)?$/i, 'a size, such as 512m or 2g'),
  cpus: z.number().check(z.gte(0.01), z.lte(1024)),
  processes: z.int().check(z.gte(8), z.lte(2 ** 22)),
  // Node's timers overflow after 24 days.
  timeout: z.number().check(z.positive(), z.lte(2_000_000)),
  output: z.int().check(z.positive(), z.lte(100_000_000)),
};

const limitsSchema = z.strictObject(limitShape);

/** `timeout` is in seconds, `output` in characters for each stream, and `processes` counts threads too. */
export type Limits = z.output<typeof limitsSchema>;

export const grantSchema = z.strictObject({ ...permissionsShape, limits: z.optional(z.partial(limitsSchema)) });

/** Permissions that the user gave, with any limits that differ from the policy's. */
export type Grant = z.output<typeof grantSchema>;

export function bytesOf(size: string): number {
  const unit = size.replace(/^\d+/, '').charAt(0).toLowerCase() as keyof typeof UNITS;
  return Number.parseInt(size) * UNITS[unit];
}

/** Everything that any of them allows, sorted. */
export function permissionsOf(...grants: readonly (Grant | undefined)[]): Permissions {
  const all = (kind: PermissionKind): string[] => [...new Set(grants.flatMap((grant) => grant?.[kind] ?? []))].sort();
  return Object.fromEntries(PERMISSION_KINDS.map((kind) => [kind, all(kind)])) as Permissions;
}

/** Lists add up and a later limit replaces an earlier one. Empty parts are left out, as they are in a lock. */
export function mergeGrants(...grants: readonly (Grant | undefined)[]): Grant {
  const lists = Object.entries(permissionsOf(...grants)).filter(([, list]) => list.length > 0);
  const limits = grants.flatMap((grant) => Object.entries<unknown>(grant?.limits ?? {}));
  const set = limits.filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(lists), ...(set.length > 0 && { limits: Object.fromEntries(set) }) };
}

/** Whether a granted host, such as `*.example.com:8443`, covers a host and port. With no port, any will do. */
export function coversHost(granted: string, name: string, port?: number): boolean {
  const [, pattern = '', grantedPort] = /^(\[.*\]|[^:]*)(?::(\d+))?$/.exec(granted.toLowerCase()) ?? [];
  const ports = grantedPort ? [Number(grantedPort)] : [80, 443];
  if (port !== undefined && !ports.includes(port)) return false;
  return pattern.startsWith('*.') ? name.endsWith(pattern.slice(1)) : name === pattern;
}
