import * as z from 'zod/mini';
import type { Section } from '../section.ts';

/** The rules that a user may turn off. Those that protect Taintline, or carry the user's own denials, are not here. */
export const COMMAND_RULES = [
  'credential-access',
  'data-loss',
  'decode-and-run',
  'delete-outside-workspace',
  'download-and-run',
  'privilege-escalation',
  'reverse-shell',
  'sabotage',
  'secret-to-network',
  'sensitive-write',
  'wipe',
  'world-writable',
] as const;

const list = (description: string): z.ZodMiniDefault<z.ZodMiniArray<z.ZodMiniString>> =>
  z._default(z.array(z.string().check(z.minLength(1))), []).check(z.describe(description));

export const commands = {
  schema: z.strictObject({
    writable: list('Folders, besides the workspace, in which commands may write and delete.'),
    denyPrograms: list('Programs that commands may not start.'),
    denyPaths: list('Files and folders that commands may not read, change or delete.'),
    followLinks: z
      ._default(z.boolean(), true)
      .check(
        z.describe(
          'Whether this disk is consulted: its links, scripts and repositories. Turn it off when the tools run on another machine.',
        ),
      ),
    allowRules: z
      ._default(z.array(z.enum(COMMAND_RULES)), [])
      .check(z.describe('Rules that no longer stop a command.')),
  }),
  denials: ['denyPrograms', 'denyPaths'],
} satisfies Section;
