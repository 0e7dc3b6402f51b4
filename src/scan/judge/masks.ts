import { decoded } from '../../effects/decoding.ts';
import { maskSecrets } from '../../text/secrets/index.ts';
import { secretsIn } from '../places.ts';
import type { SkillFile } from '../skill.ts';

/** Hides one skill's secrets in all that the judge is shown. */
export interface Masks {
  /** A file's text with its length and line breaks kept, so that a quotation's offset is the file's own. */
  file: (file: SkillFile) => string;
  /** For a name, or for what the analysis worked out, which may have moved, cut, decoded or re-cased a secret. */
  derived: (text: string) => string;
}

const MASK = '[REDACTED]';
const TOKEN = /[\w-]{8,}/g;
const WORD = /[\p{L}\p{N}]{3,}/gu;
const ENCODINGS = ['base64', 'base64-utf16', 'base32', 'hex', 'rot13', 'reversed'];

export function masksFor(files: readonly SkillFile[]): Masks {
  const secrets = [...new Set(files.flatMap((file) => secretsIn(file).map(({ value }) => value)))];
  // A password that its name gives away in one place may stand bare in another. Only tokens of letters and digits are
  // followed, or a skill could hide a host or a word from the judge by calling it a password.
  const repeated = new Set(secrets.filter((value) => /\d/.test(value) && /[a-z]/i.test(value)));
  const file = (one: SkillFile): string =>
    maskInPlace(one).replace(TOKEN, (token) => (repeated.has(token) ? cover(token) : token));

  const forms = secrets.flatMap((value) => [value, ...ENCODINGS.flatMap((encoding) => decoded(encoding, value) ?? [])]);
  // A word of a secret is given away unless the masked files show it too.
  const hidden = new Set(forms.flatMap(wordsOf));
  if (hidden.size > 0) for (const word of files.map(file).flatMap(wordsOf)) hidden.delete(word);

  return {
    file,
    derived: (text) =>
      maskSecrets(
        text,
        forms.filter((form) => text.includes(form)),
      ).replace(WORD, (word) => (hidden.has(word.toLowerCase()) ? MASK : word)),
  };
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function cover({ length }: string): string {
  return MASK.padEnd(length, '*').slice(0, length);
}

function maskInPlace(file: SkillFile): string {
  const { text = '' } = file;
  let masked = '';
  for (const { start, end } of secretsIn(file)) {
    const from = Math.max(start, masked.length);
    masked += text.slice(masked.length, from) + text.slice(from, end).replace(/.+/g, cover);
  }
  return masked + text.slice(masked.length);
}
