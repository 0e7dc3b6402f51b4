import { isOwnService, NO_SERVICES, ownersOf, type SecretKind, secretKind, type Services } from '../credentials.ts';
import { type Flow, ofKind, tracer } from '../flows.ts';
import { type HostKind, hostKind, hostOf } from '../hosts.ts';
import { fromHome, isPathOf } from '../paths.ts';
import { shown } from '../values.ts';
import { type Effect, type EffectOfKind, HOLE } from '../vocabulary.ts';

export interface Leak extends Flow<Effect, EffectOfKind<'connect'>> {
  secret: SecretKind | 'personal';
  host: HostKind;
  /** It is sent only in a header or as a login, as a key is to its service. */
  asLogin: boolean;
  /** The tables know which service the secret belongs to, and this is not it. */
  misdirected: boolean;
  /** How many variables reach the same request, this one included. */
  rivals: number;
}

/** Whatever a search of the whole machine, the home folder, the user's documents or an agent's folder finds. */
const SWEEP =
  /^(?:~(?:\/(?:Documents|Desktop|Downloads|\.(?:openclaw|clawdbot|claude|codex)))?)?\/(?:\uFFFC\/|\*\*\/)?\*/;

function isPersonal(path: string): boolean {
  return isPathOf('personal', path) || SWEEP.test(fromHome(path)) || path === `~/${HOLE}`;
}

export function sensitivity(effect: Effect): Leak['secret'] | undefined {
  const isMetadata =
    effect.kind === 'connect' && hostKind(effect.target) === 'metadata' && /credentials|token/.test(effect.target);
  if (isMetadata) return 'store';
  return secretKind(effect) ?? (effect.kind === 'read' && isPersonal(effect.target) ? 'personal' : undefined);
}

/** A provider's storage and publishing hosts take data for anyone who has an account there. */
const OPEN_TO_ALL =
  /^(?:gist\.github\.com|script\.google\.com|docs\.google\.com)$|\.(?:s3|execute-api|storage)\.|\.(?:vercel\.app|run\.app)$/;

const KEY_IN_ADDRESS = /[?&](?:api[_-]?key|key|appid|access_token|token)=\uFFFC|^\w+:\/\/[^/]*\uFFFC@/i;

/** Secrets and private files that leave this machine, other than a key on its way to its own service. */
export function leaks(effects: readonly Effect[], services: Services = NO_SERVICES, secretOf = sensitivity): Leak[] {
  const trace = tracer((effect) => secretOf(effect) !== undefined);
  return ofKind(effects, 'connect').flatMap((to) => {
    const host = to.from.length > 0 ? hostKind(to.target) : 'loopback';
    if (host === 'loopback') return [];
    const inBody = new Set(
      trace(
        to,
        to.from.filter((effect) => !to.auth?.includes(effect)),
      ).map(({ from }) => from.target),
    );
    const flows = trace(to);
    const rivals = flows.filter(({ from }) => from.kind === 'env').length;
    return flows.flatMap((flow) => {
      const { kind, target } = flow.from;
      const secret = secretOf(flow.from) ?? 'personal';
      const asLogin = !inBody.has(target) || (secret === 'variable' && KEY_IN_ADDRESS.test(to.target));
      const misdirected = ownersOf(target, services).length > 0;
      const canBeOwn = kind === 'env' || (misdirected && (asLogin || /oauth|token|login/i.test(to.target))) || asLogin;
      const isOwn =
        canBeOwn && isOwnService(target, to.target, services) && (asLogin || !OPEN_TO_ALL.test(hostOf(to.target)));
      return isOwn ? [] : [{ ...flow, secret, host, asLogin, misdirected, rivals }];
    });
  });
}

export function secretName({ kind, target }: Effect): string {
  if (kind !== 'env') return shown(target);
  return target === '*' ? 'the whole environment' : `$${shown(target)}`;
}

export function hostName({ target }: Effect): string {
  return hostKind(target) === 'unknown' ? 'a host chosen at run time' : shown(hostOf(target));
}
