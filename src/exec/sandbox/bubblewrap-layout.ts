import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../../effects/paths.ts';
import { bytesOf } from '../../policy/permissions.ts';
import { lazy } from '../../system/lazy.ts';
import { packagePath } from '../../system/package.ts';
import { words } from '../../text/word-list.ts';
import type { Job, Mount } from './job.ts';
import { shellsFor } from './mounts.ts';

export const SYSTEM_FOLDERS = words('/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store');

/** What even the basic tools need. None of these settings is about the user or the machine's accounts. */
const BASIC_SETTINGS = words('/etc/alternatives /etc/ld.so.cache /etc/localtime');

/** What other installed programs need in order to start. */
const PROGRAM_SETTINGS = words(`/etc/fonts /etc/papersize /etc/mime.types
  /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/openssl.cnf /etc/pki/tls/certs /etc/pki/ca-trust /etc/ca-certificates
  /etc/crypto-policies /etc/libreoffice /etc/texmf /etc/matplotlibrc /etc/R /var/cache/fontconfig /var/lib/libreoffice
  /var/lib/texmf /var/lib/ghostscript`);
const VERSIONED_SETTINGS = /^(?:java-|ImageMagick-)/;

function showing(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    const isAlias = stats.isSymbolicLink() && SYSTEM_FOLDERS.includes(path);
    return isAlias ? ['--symlink', readlinkSync(path), path] : ['--ro-bind-try', path, path];
  });
}

const basicArguments = lazy(() => showing([...SYSTEM_FOLDERS, ...BASIC_SETTINGS]));
const programArguments = lazy(() => {
  const versioned = readdirSync('/etc').filter((name) => VERSIONED_SETTINGS.test(name));
  return showing([...PROGRAM_SETTINGS, ...versioned.map((name) => `/etc/${name}`)]);
});

/** bubblewrap reads its whole table of mounts again for each one, so a job gets none that it cannot use. */
function systemArguments({ onlyBasicTools }: Job): string[] {
  return onlyBasicTools ? basicArguments() : [...basicArguments(), ...programArguments()];
}

const assets = lazy(() => dirname(packagePath('#assets/sandbox/hosts')));

const FLAGS = { read: '--ro-bind', write: '--bind', link: '--symlink', hidden: '--ro-bind' };

/** bubblewrap's arguments for the file system that a job sees. */
export function layoutArguments(job: Job): string[] {
  const { mounts, cwd, limits } = job;
  const scratch = (path: string): string[] => ['--size', String(bytesOf(limits.memory)), '--tmpfs', path];
  const mountArguments = ({ path, mode, source = path }: Mount): string[] => {
    if (mode === 'scratch') return scratch(path);
    return mode === 'hidden' && source === path ? ['--tmpfs', path] : [FLAGS[mode], source, path];
  };
  const whole = mounts.filter(({ path }) => path === '/');
  const inner = mounts.filter(({ path }) => path !== '/');
  const isCovered = (path: string): boolean => inner.some((mount) => isWithin(path, mount.path));
  const shells = shellsFor(job);
  const sealed = [
    ...shells,
    ...mounts.filter(({ mode, source }) => mode === 'hidden' && !source).map(({ path }) => path),
    '/dev',
  ];
  // Many programs look up `localhost` or their user. These files know of nothing else.
  const made = ['hosts', 'passwd', 'group'].filter((name) => !isCovered(`/etc/${name}`));
  return [
    ...(whole.length > 0 ? whole.flatMap(mountArguments) : systemArguments(job)),
    ...made.flatMap((name) => ['--ro-bind', join(assets(), name), `/etc/${name}`]),
    ...['--proc', '/proc', '--dev', '/dev', ...scratch('/dev/shm'), ...scratch('/tmp')],
    ...shells.flatMap((path) => (whole.length > 0 ? ['--ro-bind', path, path] : ['--tmpfs', path])),
    ...inner.flatMap(mountArguments),
    ...['--dir', cwd, '--chdir', cwd],
    ...[...sealed, ...(whole.length > 0 ? [] : ['/'])].flatMap((path) => ['--remount-ro', path]),
  ];
}
