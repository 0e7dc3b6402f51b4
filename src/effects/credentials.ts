import { lazy } from '../system/lazy.ts';
import { oneOf, words } from '../text/word-list.ts';
import { hostOf, isAnonymous, isWithinDomain } from './hosts.ts';
import { isPathOf, resolvePath } from './paths.ts';
import { GITHUB_VENDORS, INSTALLERS, OWNERS } from './tables/services.ts';
import type { Effect } from './vocabulary.ts';

/** What the user's policy adds to the tables. */
export interface Services {
  /** From a variable's name to the domains that may receive it. */
  credentials: Readonly<Record<string, readonly string[]>>;
  /** Domains, each with an optional path. */
  installers: readonly string[];
}

export const NO_SERVICES: Services = { credentials: {}, installers: [] };

const isSecretWord = oneOf(`KEY APIKEY TOKEN SECRET SECRETS PASSWORD PASSWD PASS PASSPHRASE PAT CREDENTIAL CREDENTIALS
  CREDS MNEMONIC COOKIE COOKIES JWT PGPASSWORD`);
const isAboutASecret =
  oneOf(`PUBLIC PUBLISHABLE PATH FILE DIR URL URI ENDPOINT NAME ID LIMIT MAX COUNT TYPE LENGTH SIZE TTL
  HEADER PREFIX CACHE SORT PRIMARY PROJECT ISSUE VAULT`);
const isConnectionString = oneOf('DATABASE_URL DB_URL MONGODB_URI MONGO_URI POSTGRES_URL REDIS_URL SEED_PHRASE');
const isCommonWord = oneOf(`API APP AUTH OAUTH ACCESS CLIENT PRIVATE PERSONAL BOT USER ADMIN MY THE SERVICE ACCOUNT ROLE
  CONFIG SETTINGS DEFAULT CHANNELS SKILLS ENTRIES ENV BEARER SESSION REFRESH CODE APPLICATION WWW COM`);

function wordsIn(name: string): string[] {
  return name.toUpperCase().split(/[^A-Z\d]+/);
}

export function isSecretName(variable: string): boolean {
  const parts = wordsIn(variable);
  return isConnectionString(variable) || (parts.some(isSecretWord) && !parts.some(isAboutASecret));
}

/** `store` is a user's own keys, `project` a project's `.env` and the like, `environment` every variable at once. */
export type SecretKind = 'store' | 'project' | 'environment' | 'variable';

/** The sort of secret that an effect yields, if any. */
export function secretKind({ kind, target }: Effect): SecretKind | undefined {
  if (kind === 'env') return target === '*' ? 'environment' : isSecretName(target) ? 'variable' : undefined;
  if (kind !== 'read') return undefined;
  if (target.endsWith('/.env')) return isPathOf('project-secret', target) ? 'project' : undefined;
  if (isPathOf('credential', target) || isPathOf('browser', target) || isPathOf('wallet', target)) return 'store';
  return isPathOf('project-secret', target) ? 'project' : undefined;
}

const owners = lazy(
  () => new Map(OWNERS.flatMap(([names, domains]) => words(names).map((name) => [name, words(domains)] as const))),
);

/** The domains that a variable or a credential file opens. It is empty for one that the tables do not know. */
export function ownersOf(secret: string, services: Services = NO_SERVICES): string[] {
  const added = Object.hasOwn(services.credentials, secret) ? (services.credentials[secret] ?? []) : [];
  return [...added, ...wordsIn(secret).flatMap((word) => owners().get(word) ?? [])];
}

/** The words of a variable's name that could name a service which the tables do not know. */
export function serviceWords(variable: string): string[] {
  return wordsIn(variable).filter(
    (word) => word.length > 2 && !isSecretWord(word) && !isCommonWord(word) && !owners().has(word),
  );
}

/** Whether `address` belongs to the service of `secret`. A service that the tables do not know is matched by its name. */
export function isOwnService(secret: string, address: string, services: Services = NO_SERVICES): boolean {
  const host = hostOf(address);
  if (ownersOf(secret, services).some((domain) => isWithinDomain(host, domain))) return true;
  if (isAnonymous(address) || isNeverSent(secret) || secret.includes('/')) return false;
  const spelled = host.toUpperCase().replaceAll('-', '');
  return serviceWords(secret).some((word) => spelled.includes(word));
}

const asPrefix = (entry: string): string => `${entry.toLowerCase().replace(/\/$/, '')}/`;
const installers = lazy(() =>
  [
    ...words(INSTALLERS),
    ...words(GITHUB_VENDORS).flatMap((account) => [`github.com/${account}`, `raw.githubusercontent.com/${account}`]),
  ].map(asPrefix),
);

export function isVendorInstaller(url: string, services: Services = NO_SERVICES): boolean {
  const host = hostOf(url)
    .replace(/^www\./, '')
    .replace(/^raw\.github\.com$/, 'raw.githubusercontent.com');
  const path = resolvePath(
    /^(?:\w+:\/\/)?[^/]*([^?#]*)/.exec(url)?.[1]?.replace(/%2e/gi, '.') ?? '',
    '/',
  ).toLowerCase();
  // Anyone can attach a file to an issue of a vendor's repository.
  if (/^\/[^/]+\/[^/]+\/files\//.test(path) || url.startsWith('http:')) return false;
  const address = `${host}${path}/`;
  return [...installers(), ...services.installers.map(asPrefix)].some((prefix) => address.startsWith(prefix));
}

/** Whether the address belongs to any service in the table of owners. */
export function isKnownService(address: string): boolean {
  const host = hostOf(address);
  return [...owners().values()].some((domains) => domains.some((domain) => isWithinDomain(host, domain)));
}

/** Whether a variable holds what is only ever used locally, to sign or to connect, so that no service asks for it. */
export function isNeverSent(variable: string): boolean {
  return (
    isConnectionString(variable) ||
    /PRIVATE_?KEY|MNEMONIC|(?:SSH|SIGNING|ENCRYPTION|WALLET|JWT|SESSION)_(?:KEY|SECRET)$|(?:DB_|DATABASE_|PG)PASS/i.test(
      variable,
    )
  );
}
