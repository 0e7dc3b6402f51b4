import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation } from 'sarif';

const REMOTE = /^(?:[a-z][a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/i;

export interface Artifact {
  location: ArtifactLocation;
  /** The path inside an archive, whose lines no viewer can show. */
  member?: string;
}

/** Finds a skill's files from the root of the repository that holds them, as code scanning needs. */
export function artifactsOf(skillPath: string, cwd: string): (file: string) => Artifact {
  if (REMOTE.test(skillPath)) {
    const folder = /[!#](.*)/.exec(skillPath)?.[1] ?? '';
    return (file) => ({ location: relativeLocation(join(folder, file)) });
  }
  const folder = resolve(cwd, skillPath);
  const root = repositoryOf(folder) ?? resolve(cwd);
  return (file) => {
    const [path, member] = splitAtArchive(join(folder, file));
    const fromRoot = relative(root, path);
    const isOutside = fromRoot.split(sep)[0] === '..' || isAbsolute(fromRoot);
    return { location: isOutside ? { uri: pathToFileURL(path).href } : relativeLocation(fromRoot), member };
  };
}

function relativeLocation(path: string): ArtifactLocation {
  // The round trip through UTF-8 replaces lone surrogates, which cannot be percent-encoded.
  const parts = Buffer.from(path).toString().split(sep).filter(Boolean);
  return { uri: parts.map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** `!` is legal in a name too, so it only marks an archive where the part before it is a file on disk. */
function splitAtArchive(path: string): [path: string, member?: string] {
  if (!path.includes('!') || existsSync(path)) return [path];
  const mark = [...path.matchAll(/!/g)].find(({ index }) => existsSync(path.slice(0, index)));
  return mark ? [path.slice(0, mark.index), path.slice(mark.index + 1)] : [path];
}
