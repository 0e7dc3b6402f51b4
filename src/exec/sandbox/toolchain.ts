import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import { hasCode } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { words } from '../../text/word-list.ts';
import { SYSTEM_FOLDERS } from './bubblewrap-layout.ts';
import { ask, findProgram, hostPath, isExecutable, SYSTEM_PATH } from './process.ts';

/** What granted programs need from outside the system's folders, read-only, and the variables that lead to it. */
export interface Toolchain {
  paths: string[];
  env: Record<string, string>;
}

/** The parts of an installation that hold code. Its other parts, such as `etc`, can hold a registry's token. */
const CODE_PARTS = words('bin lib lib64 libexec include share ssl pyvenv.cfg');
const MANAGER_PARTS = words('bin shims libexec plugins pyenv.d rbenv.d versions version');
const INSTALLATION_MARKS = words('pyvenv.cfg conda-meta lib/node_modules include/node');
const PACKAGE_TREE = /^(?:.*?\/node_modules(?=\/)|.*\/Cellar(?=\/)|\/opt\/[^/]+(?=\/)|.*\.app(?=\/))/;

const isPython = (name: string): boolean => /^(?:python|pip)[\d.]*$/.test(name);
const isNode = (name: string): boolean => /^(?:node|npm|npx|tsx)$/.test(name);
/** Every sandbox shows these already. Debian's links to `awk`, `cc` and the like pass through the last. */
const isSystem = (path: string): boolean =>
  [...SYSTEM_FOLDERS, '/etc/alternatives'].some((folder) => isWithin(path, folder));
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** A part that is a link is left out: it could lead anywhere, if an earlier command could write there. */
function partsOf(folder: string, names: readonly string[]): string[] {
  return names
    .map((name) => join(folder, name))
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === false);
}

function isInstallation(prefix: string): boolean {
  if (isWithin(homedir(), prefix) || prefix === join(homedir(), '.local')) return false;
  const library = join(prefix, 'lib');
  const hasPython = isFolder(library) && readdirSync(library).some((name) => /^(?:python|pypy)3/.test(name));
  return hasPython || INSTALLATION_MARKS.some((mark) => existsSync(join(prefix, mark)));
}

function interpreterOf(script: string): string | undefined {
  const head = Buffer.alloc(256);
  try {
    const fd = openSync(script, 'r');
    readSync(fd, head);
    closeSync(fd);
  } catch (error) {
    // A program may be run and not read.
    if (!hasCode(error, 'EACCES')) throw error;
  }
  const [, first, second] = /^#! ?(\/\S+)(?: +(?:-S +)?([\w.-]+))?/.exec(head.toString()) ?? [];
  return first?.endsWith('/env') && second ? findProgram(second, hostPath()) : first;
}

/** What must be visible for a program to run, and the programs that it leads on to. Nothing is run to find out. */
function needsOf(program: string): { paths: string[]; next: (string | undefined)[] } {
  const folder = dirname(program);
  const prefix = dirname(folder);
  const isLink = lstatSync(program).isSymbolicLink();
  const base = /^home *= *(\/.*)$/m.exec(readIfPresent(join(prefix, 'pyvenv.cfg'))?.toString() ?? '')?.[1];
  const next = [
    isLink ? resolve(realpathSync(folder), readlinkSync(program)) : interpreterOf(program),
    base === undefined ? undefined : join(base, 'python3'),
  ];
  if (isSystem(program)) return { paths: [], next: isLink ? next : [] };
  if (basename(folder) === 'shims' && isFolder(join(prefix, 'versions')))
    return { paths: partsOf(prefix, MANAGER_PARTS), next };
  const tree = PACKAGE_TREE.exec(program)?.[0];
  // Homebrew's programs find their libraries through its `opt` and `lib`.
  if (tree?.endsWith('/Cellar')) return { paths: partsOf(dirname(tree), ['Cellar', 'opt', 'lib']), next };
  if (basename(folder) === 'bin' && isInstallation(prefix)) return { paths: partsOf(prefix, CODE_PARTS), next };
  return { paths: [tree && !isWithin(homedir(), tree) ? tree : program], next };
}

/** The stand-ins of asdf, mise and Volta need their manager's whole state, so the interpreter behind one is used. */
async function locate(name: string): Promise<string | undefined> {
  const found = findProgram(name, hostPath());
  if (found === undefined) return name === 'node' ? process.execPath : undefined;
  if (!/\/(?:\.?asdf\/shims|mise\/shims|\.volta\/bin)\//.test(found)) return found;
  if (isNode(name)) return findProgram(name, [dirname(process.execPath)]);
  if (!name.startsWith('python')) return undefined;
  const { ok, text } = await ask(found, ['-I', '-S', '-c', 'import sys; print(sys.executable)'], homedir());
  return ok ? text : undefined;
}

/** A search path that names the home folder, or one above it, would show all that is in it. */
function packageFolders(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter(
    (path) => isAbsolute(path) && isFolder(path) && !isWithin(homedir(), realpathSync(path)),
  );
}

function pythonPackages(): Toolchain {
  const { PYTHONUSERBASE = join(homedir(), '.local'), PYTHONPATH = '', PYENV_VERSION } = process.env;
  const library = join(PYTHONUSERBASE, 'lib');
  const sites = (isFolder(library) ? readdirSync(library) : []).filter(isPython).map((name) => join(library, name));
  const searched = packageFolders(PYTHONPATH.split(delimiter));
  const env = {
    ...(sites.length > 0 && { PYTHONUSERBASE }),
    ...(searched.length > 0 && { PYTHONPATH: searched.join(delimiter) }),
    ...(PYENV_VERSION && { PYENV_VERSION }),
  };
  return { paths: [...sites, ...searched], env };
}

function nodePackages(node: string, from: readonly string[]): Toolchain {
  const above = (folder: string): string[] => (folder === '/' ? [] : [folder, ...above(dirname(folder))]);
  const prefixes = [
    process.env.npm_config_prefix,
    join(homedir(), '.npm-global'),
    dirname(dirname(realpathSync(node))),
    '/usr/local',
  ];
  const paths = packageFolders([
    // A link here may have been made by an earlier command.
    ...from.flatMap(above).flatMap((folder) => partsOf(folder, ['node_modules'])),
    ...(process.env.NODE_PATH ?? '').split(delimiter),
    ...prefixes.flatMap((prefix) => (prefix ? join(prefix, 'lib/node_modules') : [])),
  ]);
  return { paths, env: paths.length > 0 ? { NODE_PATH: paths.join(delimiter) } : {} };
}

/** Finds programs as the user's shell would. Node's packages are looked for above each folder in `from`. */
export async function toolchainFor(
  names: readonly string[],
  from: readonly string[],
  also: readonly string[],
): Promise<Toolchain> {
  const located = await Promise.all(names.filter((name) => !name.includes('/')).map(locate));
  const found = located.filter((program) => program !== undefined);
  const programs = new Set([...found, ...also]);
  const paths: string[] = [];
  for (const program of programs) {
    const needs = needsOf(program);
    paths.push(...needs.paths);
    for (const next of needs.next) if (next !== undefined && isExecutable(next)) programs.add(next);
  }
  const node = found.find((program) => basename(program) === 'node');
  const packages = [names.some(isPython) ? [pythonPackages()] : [], node ? [nodePackages(node, from)] : []].flat();
  const folders = new Set(found.map((program) => dirname(program)));
  const searched = [...hostPath().filter((folder) => folders.has(resolve(folder)) && !isSystem(folder)), ...folders];
  return {
    paths: [...new Set([...paths, ...packages.flatMap((one) => one.paths)])].filter((path) => !isSystem(path)),
    env: {
      ...Object.fromEntries(packages.flatMap(({ env }) => Object.entries(env))),
      PATH: [...new Set([...searched.filter((folder) => !SYSTEM_PATH.includes(folder)), ...SYSTEM_PATH])].join(
        delimiter,
      ),
    },
  };
}
