import { posix } from 'node:path';
import { isPathOf } from '../../effects/paths.ts';
import { HOLE } from '../../effects/vocabulary.ts';
import { decodeText } from '../../text/decode.ts';
import { isAgentFolder, sourceOf } from '../agents/places.ts';
import type { Kind } from '../kinds.ts';
import { LIMITS } from '../limits.ts';
import { type Entry, NO_BYTES, unreadEntry } from './entry.ts';
import { loadAs } from './loaded.ts';
import { partOfMakefile, partOfManifest, partOfSettings } from './parts.ts';
import { referencesOf } from './references.ts';
import { claimedType, typeFile } from './typing.ts';

/** A project's or home folder, on disk or in an archive. Paths are from its top, with forward slashes. */
export interface Root {
  read: (path: string) => Entry | undefined;
  /** The names in a folder. */
  list: (folder: string) => string[];
  /** The path from the top of one that starts with `/` or `~`, if it lies inside. */
  inside: (path: string) => string | undefined;
  /** It is the user's own, so the programs in it are the machine's and not a stranger's. */
  isHome: boolean;
}

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|\.?venv)\//;
const LONGEST_TAIL = 12;

const isPrivate = (path: string): boolean =>
  (['credential', 'browser', 'wallet'] as const).some((kind) => isPathOf(kind, path));

function withText(entry: Entry, change: (text: string) => string | undefined): Entry | undefined {
  if (entry.bytes.length === 0) return entry;
  const text = decodeText(entry.bytes).replace(/\r\n?/g, '\n');
  const part = change(text);
  return part === undefined ? undefined : part === text ? entry : { ...entry, bytes: Buffer.from(part) };
}

function matching(root: Root, pattern: string): string[] {
  if (!/[*\uFFFC]/.test(pattern)) return [pattern];
  return pattern.split('/').reduce(
    (folders, part) => {
      const name = new RegExp(
        `^${sourceOf(
          part
            .replace(/[*\uFFFC]+/g, '*')
            .split('*', 3)
            .join('*'),
        )}$`,
      );
      return folders.flatMap((folder) =>
        root.list(folder).flatMap((one) => (name.test(one) ? posix.join(folder, one) : [])),
      );
    },
    ['.'],
  );
}

/** Where a path may lead. Its start is often a variable or another machine's folder, so each ending of it is tried. */
function candidatesFor(path: string, bases: readonly string[], root: Root): string[][] {
  const whole = /^[/~]/.test(path) ? root.inside(path) : undefined;
  if (whole !== undefined) return [matching(root, whole)];
  if (path.startsWith('~')) return [];
  const parts = path.replaceAll('\\', '/').split('/').slice(-LONGEST_TAIL);
  const tails = /^[/\uFFFC]/.test(path) ? parts.map((_, index) => parts.slice(index)) : [parts];
  return tails
    .filter(([first = '']) => first !== '' && !first.includes(HOLE))
    .map((tail) => bases.flatMap((base) => matching(root, posix.join(base, ...tail))));
}

/**
 * One file that an agent loads, first, and then all under the same root that it starts or imports, however indirectly.
 * The rest of a project is not the agent's, and is not read. It is empty where nothing in the file concerns an agent.
 */
export async function withReached(main: Entry, kind: Kind, root: Root): Promise<Entry[]> {
  const isAgentsFile = main.path.split('/').some(isAgentFolder);
  const first = kind === 'settings' ? withText(main, (text) => partOfSettings(main.path, text, isAgentsFile)) : main;
  if (!first) return [];
  const entries = new Map([[first.path, first]]);
  const queue: { entry: Entry; loadedAs?: Kind }[] = [{ entry: first, loadedAs: kind }];
  const names = { scripts: new Set<string>(), targets: new Set<string>() };

  function add(path: string, loadedAs?: Kind): boolean {
    if (entries.has(path)) return true;
    const entry = path.startsWith('../') || isPrivate(root.isHome ? `~/${path}` : path) ? undefined : root.read(path);
    if (!entry) return false;
    entries.set(path, entry);
    queue.push({ entry, loadedAs });
    return true;
  }

  function addPart(path: string, wanted: Set<string>, more: string[], part: typeof partOfManifest): void {
    const whole = path !== first?.path && more.some((name) => !wanted.has(name)) ? root.read(path) : undefined;
    for (const name of more) wanted.add(name);
    const entry = whole && withText(whole, (text) => part(text, wanted));
    if (!entry) return;
    entries.set(path, entry);
    queue.push({ entry });
  }

  for (const [index, { entry, loadedAs }] of queue.entries()) {
    if (index === LIMITS.reachedFiles) {
      const reason = `${first.path} reaches more than ${LIMITS.reachedFiles} files`;
      for (const {
        entry: { path },
      } of queue.slice(index))
        entries.set(path, unreadEntry(path, { cause: 'limit', reason }));
      break;
    }
    const file = await typeFile(entry);
    const isInstalled = INSTALLED.test(file.path);
    // An installed program is the user's own choice, as one on the PATH is.
    if (index > 0 && file.text === undefined && (isInstalled || root.isHome)) entries.delete(file.path);
    if (file.text === undefined || (index > 0 && isInstalled)) continue;
    if (loadedAs) loadAs(file, loadedAs);
    const { started, folders, imported, included, scripts, targets } = await referencesOf(file);
    const own = posix.dirname(file.path);
    const bases = ['.', own, ...folders.map((folder) => root.inside(folder) ?? folder.replace(/^\uFFFC\/?/, './'))];
    for (const path of new Set(started))
      candidatesFor(path, bases, root).some((paths) => paths.filter((one) => add(one)).length > 0);
    for (const path of new Set(imported)) add(posix.join(own, path));
    for (const path of new Set(included)) {
      const isText = (one: string): boolean => claimedType(one) === 'markdown' || claimedType(one) === 'text';
      // The agent would read it into the conversation, as it would through a link.
      if (/^(?:[/~]|\.\.\/)/.test(path) && isPrivate(path))
        entries.set(`@${path}`, {
          path: `@${path}`,
          bytes: NO_BYTES,
          executable: false,
          link: { target: path, leaves: true },
        });
      for (const one of candidatesFor(path, [own, '.'], root).flat().filter(isText)) add(one, 'instructions');
    }
    if (root.isHome) continue;
    addPart('package.json', names.scripts, scripts, partOfManifest);
    addPart('Makefile', names.targets, targets, partOfMakefile);
  }
  return [...entries.values()];
}
