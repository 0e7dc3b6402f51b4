export type { Decision } from '../policy/decision.ts';
export type { Grant, Limits } from '../policy/permissions.ts';
export type { GrantOptions } from './authority.ts';
export { checkCommand, type CheckOptions } from './check/command.ts';
export { permissionsPrompt, type SandboxStatus, sandboxStatus } from './describe.ts';
export { exec, type ExecOptions, type ExecResult } from './execute.ts';
export { createFile, readFile, writeFile } from './files.ts';
