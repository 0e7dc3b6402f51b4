import { homedir } from 'node:os';
import type { Surroundings } from '../effects/machine.ts';
import { isKnown } from '../effects/values.ts';
import type { Call } from './call.ts';
import { earlierEffects } from './origins/earlier-effects.ts';
import { readText } from './project/disk.ts';
import { configKey, findRepository, gitConfig } from './project/repository.ts';
import type { State } from './state.ts';

/** The files and Git settings on this machine. Each is read once, so make a new one for each call. */
export function diskSurroundings(): Pick<Surroundings, 'open' | 'setting'> {
  const files = new Map<string, string | undefined>();
  const configs = new Map<string, ReadonlyMap<string, string>>();
  return {
    open(path) {
      if (!files.has(path)) files.set(path, isKnown(path) ? readText(path) : undefined);
      return files.get(path);
    },
    setting(name, directory) {
      if (!name.startsWith('git ') || !isKnown(directory)) return undefined;
      const folder = directory.replace(/^~(?=\/|$)/, () => homedir());
      const config = configs.get(folder) ?? new Map(gitConfig(findRepository(folder)));
      configs.set(folder, config);
      return config.get(configKey(name.slice('git '.length)));
    },
  };
}

/** What a call finds: what earlier calls left and, if it runs on this machine, the disk. */
export function surroundingsOf(state: State, { followLinks }: Call): Surroundings {
  const found = { earlier: earlierEffects(state), ...(followLinks && diskSurroundings()) };
  // Only the modules that the session made: the rest of a project is not the agent's doing.
  const made = found.earlier.flatMap((one) => (one.kind === 'write' && !one.append ? one.target : []));
  const module = (path: string): string | undefined => {
    const file = made.findLast((target) => `/${target}`.endsWith(`/${path}`));
    return file && textAt(file, found);
  };
  return { ...found, module };
}

/** The text of a file as the call finds it, or nothing if that is not known. */
export function textAt(path: string, { open, earlier }: Surroundings): string {
  const written = earlier?.find((effect) => effect.kind === 'write' && effect.target === path);
  return open?.(path) ?? (written?.kind === 'write' ? written.content : '');
}
