import { chmodSync, type Dirent, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode } from '../../system/errors.ts';
import { readIfPresent } from '../../system/files.ts';
import { lazy } from '../../system/lazy.ts';
import { packagePath } from '../../system/package.ts';
import { oneOf, words } from '../../text/word-list.ts';

/** What git, an agent, an editor or a shell would obey later, outside any sandbox. */
export const PROTECTED_NAMES = words(`.git .gitconfig .githooks .husky .pre-commit-config.yaml lefthook.yml
  .claude .claude.json .codex .gemini .cursor .agents .windsurf .continue .openclaw .opencode .mcp.json opencode.json
  .aider.conf.yml .cursorrules .windsurfrules .clinerules CLAUDE.md CLAUDE.local.md AGENTS.md GEMINI.md
  copilot-instructions.md .vscode .envrc .ssh .profile .bashrc .bash_profile .bash_login .zshrc .zshenv .zprofile
  taintline.yaml taintline.lock`);

/** Those that take effect as soon as they appear, and so get a stand-in at the top of a project that lacks them. */
export const RESERVED_NAMES = words('.git .claude .codex .gemini .cursor .agents .vscode .mcp.json');

const IN_HOME = words('.config/git .config/autostart .config/systemd .config/fish Library/LaunchAgents');

/** `commondir` moves the configuration elsewhere, and a rebase's list of steps can run programs. */
const isProtectedInGit = oneOf('hooks config config.worktree commondir rebase-merge');
const isGitData = oneOf('objects refs logs lfs');
const isPackageFolder = oneOf('node_modules site-packages');

const packageRoot = lazy(() => dirname(packagePath('taintline/package.json')));

/** Protected paths that have no telling name: start-up folders, and the code of Taintline and what it imports. */
export function protectedPaths(): string[] {
  const root = packageRoot();
  const installedIn = /^.*?\/node_modules(?=\/)/.exec(root)?.[0];
  const code = installedIn ? [installedIn, root] : ['dist', 'assets', 'node_modules'].map((name) => join(root, name));
  return [...code, ...IN_HOME.map((path) => join(homedir(), path))];
}

/** The folders and files that a repository's configuration takes hooks or more configuration from. */
export function pathsNamedIn(config: string): string[] {
  const git = dirname(config);
  const settings = (readIfPresent(config)?.toString() ?? '').matchAll(
    /^[ \t]*(hooksPath|path)[ \t]*=[ \t]*"?([^\s"][^"\r\n]*)/gim,
  );
  return [...settings].map(([, key = '', value = '']) =>
    resolve(key.toLowerCase() === 'path' ? git : dirname(git), value.trim()),
  );
}

export interface Survey {
  names: ReadonlySet<string>;
  /** Report each `.git` folder as a whole, and not its hooks and configuration one by one. */
  wholeGit: boolean;
  /** What is known to be out of the command's reach. */
  skip: (path: string) => boolean;
  /** Take back the right to list a folder, which a command may have dropped in order to hide something. */
  unlock: boolean;
  /** Called for each folder that is listed. */
  count?: () => void;
}

function list(folder: string, unlock: boolean): Dirent[] | undefined {
  try {
    // Through `.`, the listing also fails for a folder that can be read and not entered.
    return readdirSync(`${folder}/.`, { withFileTypes: true });
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ENAMETOOLONG')) return [];
    if (!hasCode(error, 'EACCES')) throw error;
    if (!unlock) return undefined;
    chmodSync(folder, statSync(folder).mode | 0o700);
    return list(folder, false);
  }
}

/** The protected paths under a folder, at any depth outside installed packages. One that cannot be listed counts too. */
export function findProtected(root: string, { names, wholeGit, skip, unlock, count }: Survey): string[] {
  const found: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    count?.();
    const children = list(folder, unlock);
    if (!children) found.push(folder);
    const has = (name: string): boolean => children?.some((child) => child.name === name) ?? false;
    // Git also takes any folder that looks like a bare repository for one.
    const isGit = basename(folder) === '.git' || (has('HEAD') && (has('refs') || has('commondir')));
    for (const child of children ?? []) {
      const name = child.name.toLowerCase();
      const isOpenGit = name === '.git' && child.isDirectory() && !wholeGit;
      const isProtected = (names.has(name) && !isOpenGit) || (isGit && isProtectedInGit(name));
      if (!isProtected && (!child.isDirectory() || isPackageFolder(name) || (isGit && isGitData(name)))) continue;
      const path = join(folder, child.name);
      if (!skip(path)) (isProtected ? found : folders).push(path);
    }
  }
  return found;
}
