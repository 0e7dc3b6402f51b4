import { isVendorInstaller, NO_SERVICES, type Services } from '../credentials.ts';
import { type Flow, ofKind, tracer } from '../flows.ts';
import { hostKind, isAnonymous } from '../hosts.ts';
import { baseName } from '../paths.ts';
import { addressOf } from '../specifiers.ts';
import type { Effect, EffectOfKind } from '../vocabulary.ts';

type Connect = EffectOfKind<'connect'>;
type Install = EffectOfKind<'install'>;
type Evaluate = EffectOfKind<'evaluate'>;

const isConnect = (effect: Effect): effect is Connect => effect.kind === 'connect';

/** What a program prints is its own work, whatever it was given. */
const isNotOutput = ({ kind }: Effect): boolean => kind !== 'evaluate';

/** Whether the author wrote the code and only fills in values. */
export function isTemplate({ template }: Evaluate): boolean {
  return template === true;
}

export interface DownloadRun extends Flow<Connect, Evaluate | Install> {
  /** It comes from where a vendor publishes its installer. */
  vendor: boolean;
  /**
   * `local`: this machine or a registry. `chosen`: the user's network, or an address that they supply. `confined`: a
   * page's module. `named`: any other host, over TLS. `packaged`: the same, for an archive, release or package.
   * `unguarded`: it comes without TLS, or is kept from the checks that a download gets.
   */
  source: 'vendor' | 'local' | 'chosen' | 'confined' | 'unknown' | 'packaged' | 'named' | 'unguarded' | 'anonymous';
}

const FORGE_RELEASE = /^https:\/\/(?:api\.)?git(?:hub|lab)\.com\/\S{1,300}\/releases\b/;
/** Clearing the mark that makes macOS check a download, or unpacking one that a password kept scanners out of. */
const DODGES = new Map([
  ['xattr', /^-r?[cd]/],
  ['unzip', /^-[a-z]*P/],
  ['7z', /^-p./],
  ['unrar', /^-p./],
]);

function sourceOf(
  { from, to, path }: Flow<Connect, Evaluate | Install>,
  services: Services,
  dodges: boolean,
): DownloadRun['source'] {
  const host = hostKind(from.target);
  if (isVendorInstaller(from.target, services)) return 'vendor';
  if (isAnonymous(from.target)) return 'anonymous';
  if (host === 'loopback' || host === 'registry') return 'local';
  if (host === 'private') return 'chosen';
  if (host === 'unknown')
    return from.from.some(({ kind }) => kind === 'input' || kind === 'env') ? 'chosen' : 'unknown';
  const isSaved = to.kind === 'install' || to.file === true;
  if (/^(?:http|ftp):/.test(from.target) || (dodges && isSaved)) return 'unguarded';
  // Node refuses to import from the network, so this is for a browser, which confines what it loads.
  if (from.module && to.kind === 'evaluate' && to.language !== 'python') return 'confined';
  const isUnpacked =
    path.some((step) => step.kind === 'write' && step.tree) || /\.(?:deb|rpm|whl|gem|pkg|msi)$/.test(to.target);
  return to.kind === 'install' || (isSaved && (isUnpacked || FORGE_RELEASE.test(from.target))) ? 'packaged' : 'named';
}

function graded(
  flows: readonly Flow<Connect, Evaluate | Install>[],
  effects: readonly Effect[],
  services: Services,
): DownloadRun[] {
  const dodges =
    flows.length > 0 &&
    ofKind(effects, 'run').some(({ target, args }) => args.some((word) => DODGES.get(target)?.test(word)));
  return flows.map((flow) => {
    const source = sourceOf(flow, services, dodges);
    return { ...flow, source, vendor: source === 'vendor' };
  });
}

/** Code that comes from the network and is run. */
export function downloadsRun(effects: readonly Effect[], services: Services = NO_SERVICES): DownloadRun[] {
  const trace = tracer(isConnect, isNotOutput);
  const flows = ofKind(effects, 'evaluate')
    .filter((to) => !isTemplate(to))
    .flatMap((to) => trace(to));
  return graded(
    flows.filter(({ from }) => !from.socket),
    effects,
    services,
  );
}

/** Packages that are fetched from an address and run at once, and archives that are installed from one. */
export function packagesRun(effects: readonly Effect[], services: Services = NO_SERVICES): DownloadRun[] {
  const flows = ofKind(effects, 'install').flatMap((to) => {
    const target = /^(?:[\w.@/[\]-]+ ?@ ?)?((?:git\+)?https?:\S+|git(?:hub|lab):\S+)/.exec(to.target)?.[1] ?? '';
    const address = /[@#][\da-f]{40}\b|#sha256=/.test(target) ? undefined : addressOf(target);
    if (address === undefined || !(to.launched ?? /\.(?:tgz|tar\.gz|whl|zip|gem)$/.test(address))) return [];
    const from: Connect = { kind: 'connect', at: to.at, target: address, from: to.from, socket: false };
    return [{ from, to, path: [from, to] }];
  });
  return graded(flows, effects, services);
}

/** Code that is decoded and then run. */
export function decodedRuns(effects: readonly Effect[]): Flow<EffectOfKind<'decode'>, Evaluate>[] {
  const trace = tracer((effect): effect is EffectOfKind<'decode'> => effect.kind === 'decode', isNotOutput);
  return ofKind(effects, 'evaluate')
    .filter((to) => !isTemplate(to))
    .flatMap((to) => trace(to));
}

function isBareShell({ target, args }: EffectOfKind<'run'>): boolean {
  return (
    /^(?:(?:ba|z|da|k)?sh|cmd|powershell)(?:\.exe)?$/.test(baseName(target)) &&
    args.every((word) => /^-[ilp]+$/.test(word))
  );
}

/** How near, in characters, a socket and a shell with no script must stand to be taken for one device. */
const NEARBY = 600;

/** A shell that takes its commands from a socket. */
export function remoteShells(effects: readonly Effect[]): Flow<Connect>[] {
  const sockets = ofKind(effects, 'connect').filter(({ socket }) => socket);
  if (sockets.length === 0) return [];
  const trace = tracer((effect): effect is Connect => isConnect(effect) && effect.socket);
  const fed = ofKind(effects, 'evaluate')
    .filter((to) => !isTemplate(to))
    .flatMap((to) => trace(to));
  if (fed.length > 0) return fed;
  // The two are usually joined through file descriptors, which are not followed outside the shell.
  const stretch = ({ at }: Effect, offset = 0): string => `${Math.floor(at.start / NEARBY) + offset} ${at.file}`;
  const remote = new Map(
    sockets
      .filter(({ target, listen }) => listen === true || hostKind(target) !== 'loopback')
      .map((one) => [stretch(one), one]),
  );
  return ofKind(effects, 'run')
    .filter(isBareShell)
    .flatMap((to) => {
      const from = remote.get(stretch(to)) ?? remote.get(stretch(to, -1)) ?? remote.get(stretch(to, 1));
      return from ? [{ from, to, path: [from, to] }] : [];
    });
}
