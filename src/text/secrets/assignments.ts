import { isPlaceholder } from './placeholders.ts';
import type { Secret } from './secret.ts';

const KEY_KINDS = 'api|access|secret|private|signing|encryption|master|account|licen[cs]e|client|auth|app|service';
const SECRET_WORDS = [
  'pass(?:word|wd|phrase|code)',
  '[_-](?:pass|pwd|pat|auth|key)',
  'pwd',
  'secret(?:_key_base)?',
  'token',
  'credentials?',
  'mnemonic',
  `(?:${KEY_KINDS})[ _.-]?key`,
].join('|');
// The name may close a quotation, itself escaped when JSON is nested in JSON.
const SEPARATOR = String.raw`(?:\\?["'])?\]?[ \t]{0,40}(?::=|=>|[:=：](?![:=]))[ \t]{0,40}`;
const QUOTED = /\\"[^"\\\n]{1,4096}(?=\\")|"(?:[^"\\\n]|\\.){1,4096}|'[^'\n]{1,4096}/y;
const BARE = /[^\s"'`]{1,4096}/y;
const BLOCK = /[|>][+-]?\r?\n[ \t]{1,40}(?=\S)/y;
/** Names that end like a secret's and are not. */
const HARMLESS_NAME =
  /(?:page|next|continuation|sync|[be]os|pad|unk|cancellation)[_-]?token$|^(?:OLD)?PWD$|(?:public|primary|foreign|sort|partition|cache|idempotency|object|project|issue|row)[_-]key$/i;
const WEAK_NAME = /[_-](?:key|pass|auth|pat)$/i;
const CODE = /^[a-z_$][\w$]*(?:(?:\??\.[a-z_$][\w$]*)*[([<]|(?:\??\.[a-z_$]+)+!?$)/i;

let pattern: RegExp | undefined;

/** Values given to a name that says they are secret: `password=…`, `"apiKey": "…"`, `token: …`, `--token …`. */
export function* findAssignments(text: string): Generator<Secret> {
  pattern ??= new RegExp(
    String.raw`(?:${SECRET_WORDS})${SEPARATOR}|--(?:[a-z]{1,20}-)?(?:password|token|secret|api-?key) (?!-)|<(?:password|secret|token|api_?key)>`,
    'gi',
  );
  let from = 0;
  for (;;) {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    if (!match) return;
    from = match.index + match[0].length;
    const secret = readValue(text, match.index, from);
    if (!secret) continue;
    from = secret.end;
    yield secret;
  }
}

function matchAt(sticky: RegExp, text: string, at: number): string | undefined {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0];
}

function readValue(text: string, word: number, after: number): Secret | undefined {
  let nameStart = word;
  while (nameStart > 0 && word - nameStart < 64 && /[\w-]/.test(text.charAt(nameStart - 1))) nameStart--;
  const head = text.slice(nameStart, after);
  const name = /\w[\w.-]*(?: key)?/i.exec(head)?.[0] ?? '';
  if (HARMLESS_NAME.test(name) && !/^(?:pwd|Pwd)$/.test(name)) return undefined;

  const at = after + (matchAt(BLOCK, text, after)?.length ?? 0);
  const quoted = matchAt(QUOTED, text, at);
  const start = quoted ? at + (quoted.startsWith('\\') ? 2 : 1) : at;
  const value = quoted ? text.slice(start, at + quoted.length) : bareValue(text, at, text.charAt(nameStart - 1));
  const end = start + value.length;
  if (value.length < 3 || isPlaceholder(value)) return undefined;

  const random = value.length >= 16 && /^[\w+/=.~-]+$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
  const named = !WEAK_NAME.test(name) || /(?:api|access|secret|private)[_-]key$|^[A-Z_]+_PASS$/i.test(name);
  if (!named && !random) return undefined;
  if (!quoted && !random && isCodeOrProse(value, head, text.slice(end, end + 2))) return undefined;
  return { start, end, value, kind: 'assignment', name, confidence: random && named ? 'high' : 'medium' };
}

function bareValue(text: string, at: number, beforeName: string): string {
  const run = matchAt(BARE, text, at) ?? '';
  const stop = run.search(beforeName === '?' || beforeName === '&' ? /[&#]|<\// : /[&;,][\w-]{1,40}=|<\/|\\n/);
  let end = stop < 0 ? run.length : stop;
  while (end > 0 && ',;)]}\\'.includes(run.charAt(end - 1))) end--;
  return run.slice(0, end);
}

/** `token = getToken()`, `password: newPassword,` and "Token: the next word" assign no literal. */
function isCodeOrProse(value: string, head: string, next: string): boolean {
  if (CODE.test(value) || /^(?:[.~]{0,2}\/\w+[/.]|[(|>*-]+$|\()/.test(value)) return true;
  if (!/^[a-z_]+[.:]?$/i.test(value)) return false;
  if (/(?:token|password|key)$/i.test(value) && /[,;)]/.test(next)) return true;
  return head.endsWith(' ') && (head.includes(' =') ? /[,;)]/.test(next) : /^(?: [a-z]|[,;])/i.test(next));
}
