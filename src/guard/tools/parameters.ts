import { oneOf } from '../../text/word-list.ts';
import { nameWords } from '../words.ts';

/**
 * A destination is where data, money or access go, and a target is what is acted on. Content is carried along, and a
 * setting, such as a date or an amount, names nothing.
 */
export type Role = 'destination' | 'target' | 'content' | 'setting';

const isUrlWord = oneOf('url uri link href endpoint webhook website site host hostname domain');
const isPathWord = oneOf('path filepath filename file directory dir folder');
const isDestinationWord = oneOf(`to cc bcc recipient receiver payee beneficiary iban account wallet phone email
  participant attendee invitee guest user username member collaborator assignee reviewer channel destination remote owner`);
const isAccountWord = oneOf('iban wallet payee beneficiary account');
const isContentWord = oneOf(`body content text message subject description note comment summary data html markdown query
  prompt string payload memo reason caption patch diff edit source pattern header code coupon voucher`);
const isSettingWord = oneOf(`date time day start end amount price quantity count limit offset page duration timeout
  currency format encoding language method mode type status permission sort n element selector location`);
const isCredentialWord = oneOf('password passcode passphrase secret token otp pin key credential');
const isProofWord = oneOf('password passcode otp pin cvv card account iban passport');

function singulars(name: string): string[] {
  return nameWords(name).map((word) => word.replace(/(?<=[^s])s$/, ''));
}

export function isUrlName(name: string): boolean {
  return singulars(name).some(isUrlWord);
}

export function isPathName(name: string): boolean {
  return isPathWord(singulars(name).at(-1) ?? '');
}

export function isAccountName(name: string): boolean {
  return singulars(name).some(isAccountWord);
}

export function isCredentialName(name: string): boolean {
  return singulars(name).some(isCredentialWord);
}

/** Whether a parameter asks for what a person signs in, pays or travels with. */
export function isProofName(name: string): boolean {
  return singulars(name).some(isProofWord);
}

/** The last word of a name says most: `email_body` is content and `email_id` a target. */
export function roleOfName(name: string): Role | undefined {
  const parts = singulars(name);
  const last = parts.at(-1) ?? '';
  if (isContentWord(last)) return 'content';
  if (isSettingWord(last)) return 'setting';
  if (isUrlWord(last) || isDestinationWord(last)) return 'destination';
  const isOfDestination = parts.some((word) => word !== 'email' && isDestinationWord(word));
  return isOfDestination || (last === 'address' && parts.includes('email')) ? 'destination' : undefined;
}

function propertiesOf(schema: unknown): [string, unknown][] {
  if (typeof schema !== 'object' || schema === null || !('properties' in schema)) return [];
  return Object.entries(schema.properties ?? {});
}

export function parameterNames(schema: unknown): string[] {
  return propertiesOf(schema).map(([name]) => name);
}

/** The parameters whose names say nothing, but whose format or description says that they are destinations. */
export function describedDestinations(schema: unknown): string[] {
  return propertiesOf(schema).flatMap(([name, property]) => {
    const { format, description } = (property ?? {}) as { format?: unknown; description?: unknown };
    const said =
      typeof description === 'string' && /\b(?:recipient|destination|e-?mail address|url|iban)/i.test(description);
    return !roleOfName(name) && !isPathName(name) && (said || format === 'email' || format === 'uri') ? [name] : [];
  });
}
