import { homedir } from 'node:os';
import { basename, delimiter, dirname } from 'node:path';
import { lazy } from '../../system/lazy.ts';
import { words } from '../../text/word-list.ts';
import { ask, findProgram, hostPath, SYSTEM_PATH } from '../sandbox/process.ts';
import { type Toolchain, toolchainFor } from '../sandbox/toolchain.ts';

/** They need a registry, privileges or a desktop. Their command lines say what they would have done. */
export const REPLACED = words(`sudo doas crontab systemctl launchctl osascript open xdg-open apt apt-get brew dnf yum
  pip pip3 pipx uv uvx conda poetry npm npx pnpm yarn`);

const OTHER_INTERPRETERS = words('bun deno tsx ruby php pwsh lua Rscript');

export interface Programs extends Toolchain {
  has: (name: string) => boolean;
}

/**
 * A version manager's stand-in for Python starts dozens of programs, and needs its settings in the real home folder. So
 * it is asked for the real one. No other is run outside the sandbox: PATH may lead into the project, as under `npx`.
 */
async function realPython(): Promise<string[]> {
  const python = findProgram('python3', hostPath());
  if (python === undefined) return [];
  if (basename(dirname(python)) !== 'shims') return [python];
  const { ok, text } = await ask(python, ['-I', '-S', '-c', 'import sys; print(sys.executable)'], homedir());
  return ok ? [text] : [];
}

/** The user's interpreters with their installed packages. What `PYTHONPATH` names may be the user's own work. */
export const installedPrograms = lazy(async (): Promise<Programs> => {
  const others = OTHER_INTERPRETERS.flatMap((name) => findProgram(name, hostPath()) ?? []);
  const interpreters = [...(await realPython()), process.execPath, ...others];
  const { paths, env } = await toolchainFor(['python3'], [], interpreters);
  const own = env.PYTHONPATH?.split(delimiter) ?? [];
  const folders = [...new Set([...interpreters.map((program) => dirname(program)), ...SYSTEM_PATH])];
  return {
    paths: paths.filter((path) => !own.includes(path)),
    env: { PATH: folders.join(delimiter), ...(env.PYTHONUSERBASE && { PYTHONUSERBASE: env.PYTHONUSERBASE }) },
    has: (name) => findProgram(name, folders) !== undefined,
  };
});
