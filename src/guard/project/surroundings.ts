import { homedir } from 'node:os';
import type { Surroundings } from '../../effects/machine.ts';
import { isKnown } from '../../effects/values.ts';
import { readText } from './disk.ts';
import { configKey, findRepository, gitConfig } from './repository.ts';

/** The files and Git settings on this machine. Each is read once, so make a new one for each call. */
export function storedSurroundings(): Pick<Surroundings, 'open' | 'setting'> {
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
