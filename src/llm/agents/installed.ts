import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve, sep } from 'node:path';
import { hasCode } from '../../system/errors.ts';

/** The providers that call an installed agent, each with its program. */
export const AGENT_PROGRAMS = { 'claude-code': 'claude', codex: 'codex', 'gemini-cli': 'gemini' } as const;
export type AgentProvider = keyof typeof AGENT_PROGRAMS;

/** The agents that can serve as a model here. It starts none of them, so one may still be signed out. */
export function installedAgents(env: NodeJS.ProcessEnv = process.env): AgentProvider[] {
  return (Object.keys(AGENT_PROGRAMS) as AgentProvider[]).filter((agent) => findAgent(agent, env));
}

export function findAgent(agent: AgentProvider, env: NodeJS.ProcessEnv): string | undefined {
  const name = AGENT_PROGRAMS[agent] + (process.platform === 'win32' ? '.exe' : '');
  return trustedFolders([env.TAINTLINE_AGENT_PATH, env.PATH].find(Boolean))
    .map((folder) => join(folder, name))
    .find(isProgram);
}

/** A search path without the folders that the project, which may be a stranger's, can fill. `npx` adds those. */
export function trustedFolders(path = ''): string[] {
  const isProjects = (folder: string): boolean =>
    /[\\/]node_modules[\\/]\.bin[\\/]?$/.test(folder) &&
    join(process.cwd(), sep).startsWith(join(resolve(folder, '../..'), sep));
  return path.split(delimiter).filter((folder) => isAbsolute(folder) && !isProjects(folder));
}

function isProgram(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (process.platform === 'win32' || (stats.mode & 0o111) !== 0);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'EACCES', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG')) return false;
    throw error;
  }
}
