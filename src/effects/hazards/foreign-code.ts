import { isVendorInstaller, NO_SERVICES, type Services } from '../credentials.ts';
import { type Flow, ofKind, tracer } from '../flows.ts';
import { hostKind } from '../hosts.ts';
import { baseName } from '../paths.ts';
import type { Effect, EffectOfKind } from '../vocabulary.ts';

type Connect = EffectOfKind<'connect'>;
type Evaluate = EffectOfKind<'evaluate'>;

const isConnect = (effect: Effect): effect is Connect => effect.kind === 'connect';

/** What a program prints is its own work, whatever it was given. */
const isNotOutput = ({ kind }: Effect): boolean => kind !== 'evaluate';

/** Whether the author wrote the code and only fills in values. */
export function isTemplate({ template }: Evaluate): boolean {
  return template === true;
}

export interface DownloadRun extends Flow<Connect, Evaluate> {
  /** It comes from where a vendor publishes its installer. */
  vendor: boolean;
}

/** Code that comes from the network and is run. */
export function downloadsRun(effects: readonly Effect[], services: Services = NO_SERVICES): DownloadRun[] {
  const trace = tracer(isConnect, isNotOutput);
  return ofKind(effects, 'evaluate')
    .filter((to) => !isTemplate(to))
    .flatMap((to) => trace(to))
    .filter(({ from }) => !from.socket)
    .map((flow) => ({ ...flow, vendor: isVendorInstaller(flow.from.target, services) }));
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
