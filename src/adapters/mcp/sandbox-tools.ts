import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import * as z from 'zod/mini';
import { exec, type ExecResult, type GrantOptions, permissionsPrompt } from '../../exec/index.ts';
import { locksInForce } from '../../policy/lock.ts';
import { UsageError } from '../../system/errors.ts';
import { parseWith } from '../../system/schema.ts';
import { type Fields, textBlock } from './messages.ts';

/** All that the user decides when starting the server. A call can add nothing to it. */
export interface SandboxSettings extends Pick<GrantOptions, 'lock' | 'policy' | 'protect'> {
  cwd: string;
  /** The only skills that may be used. Without any, those of the trusted locks may. */
  skills: readonly string[];
}

const skill = z.optional(z.string().check(z.describe('The name of an approved skill, whose permissions apply.')));
const runSchema = z.strictObject({
  command: z.string().check(z.describe("A shell command line. The skill's folder is $SKILL_DIR.")),
  skill,
  input: z.optional(z.string().check(z.describe('Its standard input.'))),
});
const permissionsSchema = z.strictObject({ skill });

/** The wording is fixed, so that a proxy which has pinned it does not stop these tools when a skill is approved. */
export function sandboxTools(): Fields[] {
  return [
    {
      name: 'run_command',
      description: 'Runs a shell command in a sandbox that holds only what the user has granted.',
      inputSchema: z.toJSONSchema(runSchema),
    },
    {
      name: 'list_permissions',
      description: 'Lists the approved skills, and what sandboxed commands may read, write, run and reach.',
      inputSchema: z.toJSONSchema(permissionsSchema),
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
  ];
}

function skillsOf({ skills, cwd, lock }: SandboxSettings): { name: string; folder: string }[] {
  if (skills.length > 0) return skills.map((folder) => ({ name: basename(folder), folder }));
  return locksInForce(cwd, lock)
    .filter(({ trusted }) => trusted)
    .flatMap(({ path, skills }) =>
      Array.from(skills, ([key, { name }]) => ({ name, folder: resolve(dirname(path), key) })),
    )
    .filter(({ folder }) => existsSync(folder));
}

function listing(settings: SandboxSettings): string {
  const lines = skillsOf(settings).map(({ name, folder }) => `- ${JSON.stringify(name)} in ${JSON.stringify(folder)}`);
  return lines.length > 0 ? `Approved skills:\n${lines.join('\n')}` : 'No skill is approved.';
}

/** A skill's folder becomes readable, so to take any folder from the model would be to take a grant. */
function optionsFor(settings: SandboxSettings, named: string | undefined): GrantOptions {
  const { skills, ...options } = settings;
  if (named === undefined) return { ...options, skill: skills.length === 1 ? skills[0] : undefined };
  const matches = skillsOf(settings).filter(
    ({ name, folder }) => name === named || folder === resolve(settings.cwd, named),
  );
  const [folder, other] = new Set(matches.map((one) => one.folder));
  if (folder !== undefined && other === undefined) return { ...options, skill: folder };
  const problem = other
    ? 'Several skills have that name. Give the folder of one.'
    : 'That is not an approved skill. Only the user can approve one, with: taintline approve';
  throw new UsageError(`${problem}\n${listing(settings)}`);
}

function resultOf({ status, exitCode, stdout, stderr, truncated, notices }: ExecResult): Fields {
  const ending = status === 'exited' ? `Exit code ${exitCode}.` : `Status: ${status} (exit code ${exitCode}).`;
  const parts = [stdout, stderr && `Standard error:\n${stderr}`, ...notices, exitCode === 0 && stdout ? '' : ending];
  return {
    content: [textBlock(parts.filter(Boolean).join('\n'))],
    structuredContent: { version: 1, status, exitCode, stdout, stderr, truncated, notices },
    isError: exitCode !== 0,
  };
}

/** Undefined if there is no such tool. A mistake in the arguments is a result, which the model can act on. */
export async function callSandboxTool(
  { name, arguments: args = {} }: Fields,
  settings: SandboxSettings,
  signal: AbortSignal,
): Promise<Fields | undefined> {
  try {
    if (name === 'run_command') {
      const { command, skill, input } = parseWith(runSchema, args, 'The arguments');
      return resultOf(await exec(command, { ...optionsFor(settings, skill), input, signal }));
    }
    if (name !== 'list_permissions') return undefined;
    const { skill } = parseWith(permissionsSchema, args, 'The arguments');
    return { content: [textBlock(`${await permissionsPrompt(optionsFor(settings, skill))}\n\n${listing(settings)}`)] };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { content: [textBlock(error.message)], isError: true };
  }
}
