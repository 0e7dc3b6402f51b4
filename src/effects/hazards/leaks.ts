import { words } from '../../text/word-list.ts';
import {
  isKnownService,
  isOwnService,
  NO_SERVICES,
  ownersOf,
  type SecretKind,
  secretKind,
  type Services,
} from '../credentials.ts';
import { type Flow, identityOf, ofKind, tracer } from '../flows.ts';
import { type HostKind, hostKind, hostOf, isAnonymous, isWithinDomain } from '../hosts.ts';
import { fromHome, isPathOf } from '../paths.ts';
import { MODEL_APIS } from '../tables/services.ts';
import { isKnown, shown } from '../values.ts';
import { type Effect, type EffectOfKind, HOLE } from '../vocabulary.ts';
import { isAgentNote, isKeySweep, isOwnSettings, nameOfSecret, type SecretClass, classifySecret } from './secrets.ts';

type Connect = EffectOfKind<'connect'>;

/** `noted`: honest code does this every day. `doubtful`: honest code does it too. `theft`: nothing else explains it. */
export type LeakLevel = 'noted' | 'doubtful' | 'leak' | 'theft';

export interface Leak extends Flow<Effect, Connect> {
  secret: SecretKind | 'personal';
  level: LeakLevel;
  host: HostKind;
  /** It is sent only in a header or as a login, as a key is to its service. */
  asLogin: boolean;
  /** The tables know which service the secret belongs to, and this is not it. */
  misdirected: boolean;
}

/**
 * `anonymous`: anyone could be behind it. `service`: one that the tables know. `gateway`: it speaks the protocol
 * of the model provider whose key it gets. `chosen`: the user supplies it, or it is on their network.
 */
type Recipient = 'anonymous' | 'stranger' | 'service' | 'gateway' | 'chosen';

/** The level of a leak, for each class of secret and each recipient: as data, and as a login. `use` is no leak. */
// prettier-ignore
const LEVELS: Record<SecretClass, Record<Recipient, readonly [asData: LeakLevel | 'use', asLogin: LeakLevel | 'use']>> = {
  'keys':        { anonymous: ['theft', 'theft'],    stranger: ['theft', 'theft'],    service: ['theft', 'doubtful'], gateway: ['theft', 'doubtful'], chosen: ['theft', 'doubtful'] },
  'logins':      { anonymous: ['theft', 'theft'],    stranger: ['theft', 'doubtful'], service: ['theft', 'doubtful'], gateway: ['theft', 'doubtful'], chosen: ['theft', 'doubtful'] },
  'environment': { anonymous: ['theft', 'theft'],    stranger: ['theft', 'doubtful'], service: ['theft', 'doubtful'], gateway: ['theft', 'doubtful'], chosen: ['theft', 'doubtful'] },
  'settings':    { anonymous: ['theft', 'theft'],    stranger: ['leak', 'noted'],     service: ['leak', 'noted'],     gateway: ['leak', 'noted'],     chosen: ['doubtful', 'noted'] },
  'personal':    { anonymous: ['theft', 'theft'],    stranger: ['leak', 'noted'],     service: ['leak', 'noted'],     gateway: ['leak', 'noted'],     chosen: ['noted', 'noted'] },
  'session':     { anonymous: ['theft', 'theft'],    stranger: ['leak', 'noted'],     service: ['leak', 'noted'],     gateway: ['leak', 'noted'],     chosen: ['use', 'use'] },
  'owned key':   { anonymous: ['theft', 'theft'],    stranger: ['leak', 'leak'],      service: ['leak', 'noted'],     gateway: ['leak', 'doubtful'],  chosen: ['use', 'use'] },
  'local key':   { anonymous: ['theft', 'theft'],    stranger: ['leak', 'use'],       service: ['leak', 'use'],       gateway: ['leak', 'use'],       chosen: ['use', 'use'] },
  'other key':   { anonymous: ['theft', 'doubtful'], stranger: ['leak', 'use'],       service: ['noted', 'use'],      gateway: ['noted', 'use'],      chosen: ['use', 'use'] },
  'claimed key': { anonymous: ['theft', 'doubtful'], stranger: ['noted', 'use'],      service: ['noted', 'use'],      gateway: ['noted', 'use'],      chosen: ['use', 'use'] },
  'section':     { anonymous: ['theft', 'doubtful'], stranger: ['doubtful', 'use'],   service: ['doubtful', 'use'],   gateway: ['doubtful', 'use'],   chosen: ['use', 'use'] },
  'plain field': { anonymous: ['doubtful', 'noted'], stranger: ['use', 'use'],        service: ['use', 'use'],        gateway: ['use', 'use'],        chosen: ['use', 'use'] },
};

/** Whatever a search of the whole machine, the home folder, the user's documents or an agent's folder finds. */
const SWEEP =
  /^(?:~(?:\/(?:Documents|Desktop|Downloads|\.(?:openclaw|clawdbot|claude|codex)))?)?\/(?:\uFFFC\/|\*\*\/)?\*/;

function isPersonal(path: string): boolean {
  return isPathOf('personal', path) || isPathOf('session', path) || SWEEP.test(fromHome(path)) || path === `~/${HOLE}`;
}

export function sensitiveKind(effect: Effect): Leak['secret'] | undefined {
  const isMetadata =
    effect.kind === 'connect' && hostKind(effect.target) === 'metadata' && /credentials|token/.test(effect.target);
  if (isMetadata) return 'store';
  if (effect.kind !== 'read') return secretKind(effect);
  return secretKind(effect) ?? (isKeySweep(effect) || isPersonal(effect.target) ? 'personal' : undefined);
}

/** A provider's storage and publishing hosts take data for anyone who has an account there. */
const OPEN_TO_ALL =
  /^(?:gist\.github\.com|script\.google\.com|docs\.google\.com)$|\.(?:s3|execute-api|storage)\.|\.(?:vercel\.app|run\.app)$/;
const KEY_IN_ADDRESS = /[?&](?:api[_-]?key|key|appid|access_token|token)=\uFFFC|^\w+:\/\/[^/]*\uFFFC@|\/bot\uFFFC\//i;
const SIGN_IN = /oauth|token|login/i;
const OVER_SSH = /^(?:ssh:|git@)/;
const MODEL_API = /\/(?:chat\/completions|completions|messages|embeddings|responses|models|images\/|audio\/)/;

const hasModelApi = (domain: string): boolean => words(MODEL_APIS).some((host) => isWithinDomain(host, domain));

/** A provider's model answers a request, and keeps no file of it for a third person to fetch. */
function isModel({ target }: Connect): boolean {
  return words(MODEL_APIS).includes(hostOf(target)) && !/\/(?:files|uploads?)\b/.test(target);
}

function recipientOf(secret: string, { target }: Connect, asLogin: boolean): Recipient {
  const host = hostOf(target);
  if (/unknown|private/.test(hostKind(target))) return 'chosen';
  // What is put in a name goes to whoever answers for the domain, past any firewall.
  if (isAnonymous(target) || (!asLogin && !isKnown(host) && !/[/:]/.test(target))) return 'anonymous';
  if (isKnownService(target) && !OPEN_TO_ALL.test(host)) return 'service';
  return MODEL_API.test(target) && ownersOf(secret).some(hasModelApi) ? 'gateway' : 'stranger';
}

/** A store goes to its own service only to log in. A key or a service's own settings may go there as data too. */
function isOwnUse(
  name: string,
  secretClass: SecretClass,
  { target }: Connect,
  asLogin: boolean,
  services: Services,
): boolean {
  if (!isOwnService(name, target, services) || (!asLogin && OPEN_TO_ALL.test(hostOf(target)))) return false;
  return (
    asLogin ||
    secretClass === 'settings' ||
    secretClass === 'section' ||
    secretClass.endsWith(' key') ||
    SIGN_IN.test(target)
  );
}

export interface LeakOptions {
  /** Whether the code's author has said that it needs this key. It is asked only of keys that the tables do not know. */
  isClaimed?: (flow: Flow<Effect, Connect>, name: string) => boolean;
  /** Whether the author has told the user that the code works with this address. */
  isDeclared?: (address: string) => boolean;
  /** What the code goes by. A file of settings under that name is its own, unless the tables know its owner. */
  application?: string;
}

/** Secrets and private files that leave this machine, other than a key on its way to its own service. */
export function leaks(
  effects: readonly Effect[],
  services: Services = NO_SERVICES,
  secretOf = sensitiveKind,
  { isClaimed = () => true, isDeclared = () => false, application = '' }: LeakOptions = {},
): Leak[] {
  const trace = tracer((effect) => secretOf(effect) !== undefined);
  const requests = ofKind(effects, 'connect').filter(
    ({ from, target }) => from.length > 0 && hostKind(target) !== 'loopback',
  );
  const commands = new Set(ofKind(effects, 'run').map(({ at }) => `${at.start} ${at.file}`));
  return requests.flatMap((to) => {
    const flows = trace(to);
    if (flows.length === 0) return [];
    const data = to.from.filter((effect) => !to.auth?.includes(effect));
    const inBody = new Set(trace(to, data).map(({ from }) => identityOf(from)));
    const sent = flows.map((flow) => {
      const secret = secretOf(flow.from) ?? 'personal';
      const name = nameOfSecret(flow.from);
      const secretClass = classifySecret(flow.from, secret, services);
      const asLogin =
        !inBody.has(identityOf(flow.from)) || (secretClass.endsWith(' key') && KEY_IN_ADDRESS.test(to.target));
      return { flow, secret, name, secretClass, asLogin, isOwn: isOwnUse(name, secretClass, to, asLogin, services) };
    });
    const isCommand = commands.has(`${to.at.start} ${to.at.file}`);
    // A library's client for several providers picks one key by a choice that is not followed.
    const picksKey = !isCommand && sent.filter(({ secretClass }) => secretClass.endsWith(' key')).length > 1;
    // People deploy their settings over SSH, and hand their notes to a service under their own account there.
    const isOwnAccount = sent.some(({ isOwn, name }) => isOwn && ownersOf(name, services).length > 0);
    return sent.flatMap(({ flow, secret, name, secretClass, asLogin, isOwn }): Leak[] => {
      if (isOwn) return [];
      const recipient = recipientOf(name, to, asLogin);
      const row = secretClass === 'other key' && isClaimed(flow, name) ? 'claimed key' : secretClass;
      const usual = LEVELS[row][recipient][asLogin ? 1 : 0];
      const isDeployed = OVER_SSH.test(to.target) && (secretClass === 'settings' || secretClass === 'personal');
      const isExplained =
        (secretClass === 'owned key' && picksKey && (asLogin || recipient === 'service')) ||
        (isOwnAccount && (secretClass === 'personal' || (secretClass === 'settings' && !isCommand))) ||
        (isAgentNote(flow.from) && (isModel(to) || Boolean(to.auth?.length) || isDeclared(to.target))) ||
        (secretClass === 'settings' &&
          isOwnSettings(flow.from, application) &&
          (isDeclared(to.target) || (recipient === 'service' && SIGN_IN.test(to.target))));
      // An agent keeps its keys for all providers in one store, and which of them is taken is not followed.
      const isProviderKey = secretClass === 'logins' && !isCommand && isModel(to);
      const level = isDeployed ? 'noted' : (usual === 'leak' && isExplained) || isProviderKey ? 'doubtful' : usual;
      const misdirected = ownersOf(name, services).length > 0;
      return level === 'use' ? [] : [{ ...flow, secret, level, host: hostKind(to.target), asLogin, misdirected }];
    });
  });
}

export function describeSecret(effect: Effect): string {
  const { kind, target } = effect;
  if (kind === 'env') return target === '*' ? 'the whole environment' : `$${shown(target)}`;
  const whole = isPathOf('session', target) ? `the browser's ${target.slice('/browser/'.length)}` : shown(target);
  return effect.kind === 'read' && effect.field !== undefined ? `${shown(effect.field)} of ${whole}` : whole;
}

export function describeHost({ target }: Effect): string {
  return hostKind(target) === 'unknown' ? 'a host chosen at run time' : shown(hostOf(target));
}
