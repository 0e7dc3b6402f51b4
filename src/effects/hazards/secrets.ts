import { oneOf } from '../../text/word-list.ts';
import { isNeverSent, isSecretName, ownersOf, type SecretKind, type Services } from '../credentials.ts';
import { baseName, isPathOf, isRooted } from '../paths.ts';
import type { Effect } from '../vocabulary.ts';

/**
 * What a secret is, as far as that decides who may have it.
 * - `keys`: a store of private keys, passwords, wallets or a known service's credentials. `logins`: any other store.
 * - `settings`: a whole file of a project or of one application, with secrets in it.
 * - `owned key`: one value whose service the tables know. `local key`: one that signs or connects, and is never sent.
 * - `other key`, `claimed key`: any other, by whether the author has declared it.
 * - `plain field`: an address, a name or the like, from a file of settings. `section`: any other part of one.
 */
export type SecretClass =
  | 'keys'
  | 'logins'
  | 'environment'
  | 'settings'
  | 'personal'
  | 'session'
  | 'owned key'
  | 'local key'
  | 'other key'
  | 'claimed key'
  | 'section'
  | 'plain field';

/** One entry of a folder or keyring in which each application keeps its own. */
const OWN_ENTRY =
  /\/(?:\.(?:openclaw|clawdbot|moltbot)\/credentials|\.secrets|\.credentials|keyrings|\.password-store)\/(\w[^*]*)$/;
/** A folder of an application's settings, which an agent's own folder is not. */
const APP_FOLDER =
  /^[~\uFFFC]\/(?:\.config\/|\.(?!config\/))(?!openclaw|clawdbot|moltbot|claude)([\w-]+)\/|\/skills\/([\w-]+)\//;
const KEY_LIKE =
  /key(?!note|board|map|word|frame)|token(?!iz)|secret|passw|credential|wallet|mnemonic|\.(?:env|pem|p12|pfx|ppk|jks|kdbx|ovpn|gpg)\b|id_[red]|_rsa/i;
const isPlainWord =
  oneOf(`ID IDS URL URI HOST PORT ENDPOINT NAME USERNAME USER EMAIL ADDRESS MODEL REGION VERSION PATH DIR MODE TYPE
  ENABLED LIMIT TIMEOUT NETWORK PUBKEY LANGUAGE THEME HANDLE DOMAIN BASE LOCALE TIMEZONE CURRENCY`);

export function isKeyLike(name: string): boolean {
  return KEY_LIKE.test(name);
}

/** Whether a read is of the files that a search for key-like names finds, such as `*.pem` or `*token*`. */
export function isKeySweep({ target }: Effect): boolean {
  const name = baseName(target);
  const isPattern = name.includes('*') || /^\uFFFC(?:\.\w+|[\w.-]+\uFFFC)$/.test(name);
  return (
    isPattern &&
    KEY_LIKE.test(name) &&
    !/\.(?:md|py|[jt]sx?|css|png|svg|html)$/.test(name) &&
    !isPathOf('public', target)
  );
}

/** Whether a path is one application's entry in a shared store, and not the store. */
export function isOwnEntry(path: string): boolean {
  return OWN_ENTRY.test(path);
}

/** What an agent writes of itself and its work. It is private, but opens no account. */
export function isAgentNote({ kind, target }: Effect): boolean {
  return kind === 'read' && isPathOf('agent-memory', target) && target.endsWith('.md');
}

/** A program's own file of keys: one under its name, or one beside its code, but not a `.env`, which a project shares. */
export function isOwnSettings(effect: Effect, application: string): boolean {
  const { target } = effect;
  const name = nameOfSecret(effect);
  if (name !== target && ownersOf(name).length > 0) return false;
  if (name !== target && `${name}_`.startsWith(`${asVariable(application)}_`)) return true;
  return !isRooted(target) && /(?:^|\/)(?:credentials|secrets?|client_secret[^/]*)\.json$/.test(target);
}

function asVariable(text: string): string {
  return text.replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z\d]+/g, '_').toUpperCase();
}

function isSettings({ target }: Effect): boolean {
  return (
    isOwnEntry(target) || !(isPathOf('credential', target) || isPathOf('browser', target) || isPathOf('wallet', target))
  );
}

/**
 * The name from which a secret's service is told. For a file of settings it is spelt as a variable, from the
 * application that the file belongs to and the field that is used.
 */
export function nameOfSecret(effect: Effect): string {
  if (effect.kind !== 'read' || !isSettings(effect) || isKeySweep(effect)) return effect.target;
  const [, config, skill] = APP_FOLDER.exec(effect.target) ?? [];
  const isSecretFile =
    isOwnEntry(effect.target) || isPathOf('project-secret', effect.target) || /\.(?:pem|key)$/.test(effect.target);
  const application =
    OWN_ENTRY.exec(effect.target)?.[1]?.replace(/\.\w+$/, '') ?? (isSecretFile ? (config ?? skill) : undefined);
  const parts = [application, effect.field].filter((part) => part !== undefined);
  return parts.length > 0 ? asVariable(parts.join('_')) : effect.target;
}

export function classifySecret(effect: Effect, kind: SecretKind | 'personal', services: Services): SecretClass {
  const { target } = effect;
  const name = nameOfSecret(effect);
  const isOwned = ownersOf(name, services).length > 0;
  const key = isNeverSent(name) ? 'local key' : isOwned ? 'owned key' : 'other key';
  if (kind === 'variable') return key;
  if (kind === 'environment') return kind;
  if (kind === 'store' && (effect.kind !== 'read' || !isOwnEntry(target)))
    return isOwned || /\.ssh|shadow/.test(target) || !isPathOf('credential', target) ? 'keys' : 'logins';
  const field =
    effect.kind === 'read' && effect.field !== undefined
      ? asVariable(effect.field.slice(effect.field.lastIndexOf('.') + 1))
      : undefined;
  if (isPathOf('session', target)) return field === undefined || isSecretName(field) ? 'session' : 'plain field';
  if (kind === 'personal') return kind;
  if (field !== undefined && isSecretName(field)) return key;
  if (field === undefined) return 'settings';
  if (isPlainWord(field.split('_').at(-1) ?? '')) return 'plain field';
  // A `.env` file is flat, so each of its variables is one value.
  if (/\.env(?:\.\w+)?$/.test(target) && 'field' in effect && effect.field === field) return key;
  // A field with any other name may hold many more. In a file that many services share, it is as good as the file.
  return isOwnEntry(target) || APP_FOLDER.test(target) || name.split('_').length > 3 ? 'section' : 'settings';
}
