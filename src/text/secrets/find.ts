import { lazy } from '../../system/lazy.ts';
import { runFinder } from '../runs.ts';
import { findAssignments } from './assignments.ts';
import { isPlaceholder, isVendorPlaceholder } from './placeholders.ts';
import type { Secret } from './secret.ts';
import { vendorFormats } from './vendors.ts';

/** In each form the secret is the first group, and ends the match. */
const FORMS: readonly (readonly [kind: string, pattern: RegExp])[] = [
  ['jwt', /(?<![\w-])(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]{8,2000})/g],
  [
    'authorization',
    /authorization\\?["']?[ \t]{0,8}[:=][ \t]{0,8}(?:\\?["'])?(?:[a-z]{3,10} )?(?![a-z]{1,15}(?![\w.~+/=-]))([\w.~+/=-]{6,8000})/gi,
  ],
  ['authorization', /\bbearer[ \t]{1,8}(?=[\w.~+/-]{0,40}\d|[a-z]{24})([\w.~+/=-]{6,8000})/gi],
  ['url-password', /:\/\/[^\s:/@"']{0,200}:([^\s/"']{1,300})(?=@[\w[])/g],
  ['url-password', /\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:"']{1,100}:([^\s"']{3,300})/g],
  ['url-signature', /[?&](?:sig|signature|x-amz-signature|x-goog-signature|key)=([\w%+/=-]{20,1000})/gi],
  ['cookie', /\bcookie: ([\w.-]{1,100}=[^\n"']{8,4000})/gi],
];
const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
// A key that was cut short has no footer, and is no less secret.
const KEY_BODY = /(?:[\w+/=\s\\:,.()]|-(?!----)){0,16000}(?:-----END [A-Z0-9 ]{1,50}-----)?/y;

const longRuns = runFinder(/[\w.:/+=%\\[-]/, 20);
const vendors = lazy(() => {
  const formats = vendorFormats();
  const any = formats.map(({ prefix, rest }) => `(${prefix}${rest})`).join('|');
  return { formats, pattern: new RegExp(String.raw`(?:\b|(?<=_|\\[nt]|%3D|%20|\[\d{1,2}m))(?:${any})`, 'g') };
});
const anyPrefix = lazy(
  () =>
    new RegExp(
      vendorFormats()
        .map(({ prefix }) => prefix)
        .join('|'),
    ),
);

function* findVendorKeys(text: string): Generator<Secret> {
  // Every format holds a long unbroken run and a prefix. Finding those first spares most texts the big pattern.
  for (const run of longRuns(text)) {
    const part = text.slice(run.start, run.end);
    if (!anyPrefix().test(part)) continue;
    const { formats, pattern } = vendors();
    pattern.lastIndex = 0;
    for (let match = pattern.exec(part); match; match = pattern.exec(part)) {
      const value = match[0];
      const format = formats[match.indexOf(value, 1) - 1];
      if (!format || isVendorPlaceholder(value)) continue;
      const start = run.start + match.index;
      yield { start, end: start + value.length, value, kind: format.kind, service: format.service, confidence: 'high' };
    }
  }
}

function* findForms(text: string): Generator<Secret> {
  for (const [kind, pattern] of FORMS) {
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const value = match[1] ?? '';
      if (kind !== 'jwt' && isPlaceholder(value)) continue;
      const end = match.index + match[0].length;
      yield { start: end - value.length, end, value, kind, confidence: value.length >= 16 ? 'high' : 'medium' };
    }
  }
}

function* findPrivateKeys(text: string): Generator<Secret> {
  for (const header of text.includes('-----BEGIN ') ? text.matchAll(KEY_HEADER) : []) {
    KEY_BODY.lastIndex = header.index + header[0].length;
    const body = KEY_BODY.exec(text)?.[0] ?? '';
    if (!/[A-Z0-9+/]{16}/i.test(body)) continue;
    const value = header[0] + body.trimEnd();
    yield { start: header.index, end: header.index + value.length, value, kind: 'private-key', confidence: 'high' };
  }
}

/** Whether a text holds a vendor's key or a private key. This costs a fraction of `findSecrets`. */
export function holdsKey(text: string): boolean {
  return !findVendorKeys(text).next().done || !findPrivateKeys(text).next().done;
}

/**
 * Finds the credentials in a text, in order and without overlaps. Placeholders and references such as `$TOKEN` are
 * left out.
 */
export function findSecrets(text: string): Secret[] {
  const found = [...findPrivateKeys(text), ...findVendorKeys(text), ...findForms(text), ...findAssignments(text)];
  const secrets: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = secrets.at(-1);
    if (!last || secret.start >= last.end) {
      secrets.push(secret);
      continue;
    }
    last.end = Math.max(last.end, secret.end);
    last.value = text.slice(last.start, last.end);
    if (secret.name) last.name ??= secret.name;
    if (secret.service && !last.service) Object.assign(last, { service: secret.service, kind: secret.kind });
    if (secret.confidence === 'high') last.confidence = 'high';
  }
  return secrets;
}
