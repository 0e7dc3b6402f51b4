import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { ArtifactLocation } from 'sarif';
import type { SkillReport } from '../finding.ts';
import { pathIn } from './outline.ts';

const REMOTE = /^(?:[a-z][a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/i;

export interface Artifact {
  location: ArtifactLocation;
  /** The path inside an archive, whose lines no viewer can show. */
  member?: string;
}

/** Finds a skill's files from the root of the repository that holds them, as code scanning needs. */
export function artifactsOf(skill: SkillReport, cwd: string): (file: string) => Artifact {
  if (REMOTE.test(skill.path)) {
    const folder = /!(.*)/.exec(skill.path)?.[1] ?? '';
    return (file) => ({ location: relativeLocation(join(folder, file)) });
  }
  const root = repositoryOf(resolve(cwd, skill.path)) ?? resolve(cwd);
  return (file) => {
    const [path, member] = splitAtArchive(resolve(cwd, pathIn(skill, file)));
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

/** A path that runs on past a file on disk is that of an archive's member. */
function splitAtArchive(path: string): [path: string, member?: string] {
  if (existsSync(path)) return [path];
  const isFile = (prefix: string): boolean => existsSync(prefix) && statSync(prefix).isFile();
  const mark = [...path.matchAll(/[!/\\]/g)].find(({ index }) => isFile(path.slice(0, index)));
  return mark ? [path.slice(0, mark.index), path.slice(mark.index + 1)] : [path];
}
