import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, sep } from 'node:path';
import { hasCode } from './errors.ts';
import { realPathIfPresent } from './files.ts';

const MAX_LINKS = 40;
const SEPARATOR = sep === '/' ? '/' : /[/\\]/;

function linkAt(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'EACCES', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

/**
 * Where an absolute path leads once its links are followed, whether or not its end exists yet.
 * Gives nothing for links that lead back to themselves.
 */
export function resolveLinks(path: string, followed = 0): string | undefined {
  if (path.includes('\0')) return path;
  const whole = realPathIfPresent(path);
  if (whole !== undefined) return whole;
  const { root } = parse(path);
  const parts = path.slice(root.length).split(SEPARATOR);
  let real = root;
  // Part by part, because `link/..` is the parent of the link's target.
  for (const [at, part] of parts.entries()) {
    real = join(real, part);
    const target = linkAt(real);
    if (target === undefined) continue;
    const onward = [isAbsolute(target) ? target : dirname(real) + sep + target, ...parts.slice(at + 1)];
    return followed < MAX_LINKS ? resolveLinks(onward.join(sep), followed + 1) : undefined;
  }
  return real;
}
