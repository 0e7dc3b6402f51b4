import * as z from 'zod/mini';
import { limitShape, permissionsShape } from '../permissions.ts';
import type { Section } from '../section.ts';

export const BACKENDS = ['auto', 'bubblewrap', 'seatbelt', 'podman', 'docker'] as const;

export const DEFAULT_OUTPUT = 10_000;

export const sandbox = {
  schema: z.strictObject({
    backend: z
      ._default(z.enum(BACKENDS), 'auto')
      .check(z.describe('What confines a command. `auto` takes the first that works.')),
    image: z
      ._default(z.string().check(z.regex(/^\w\S*$/)), 'docker.io/library/node:22-bookworm')
      .check(z.describe('The image for Podman and Docker. It is never pulled for you.')),
    grant: z.prefault(z.strictObject(permissionsShape), {}).check(z.describe('Permissions that every command gets.')),
    limits: z.prefault(
      z.strictObject({
        memory: z._default(limitShape.memory, '512m').check(z.describe('Memory, with no swap.')),
        cpus: z._default(limitShape.cpus, 1).check(z.describe('Processors.')),
        processes: z._default(limitShape.processes, 128).check(z.describe('Processes and threads at one time.')),
        timeout: z._default(limitShape.timeout, 30).check(z.describe('Seconds until the command is stopped.')),
        output: z
          ._default(limitShape.output, DEFAULT_OUTPUT)
          .check(z.describe('Characters kept of each output stream.')),
      }),
      {},
    ),
    watch: z.prefault(
      z.strictObject({
        timeout: z._default(limitShape.timeout, 10).check(z.describe('Seconds for each entry point under `--run`.')),
        budget: z
          ._default(limitShape.timeout, 120)
          .check(z.describe("Seconds after which no more of a skill's entry points are started.")),
      }),
      {},
    ),
    protect: z
      ._default(z.array(z.string().check(z.regex(/^[^/\p{Cc}]+$/u, 'Give a name, not a path'))), [])
      .check(z.describe('More names of files and folders that stay read-only inside a writable grant.')),
  }),
  denials: ['protect'],
} satisfies Section;
