import { HOLE, type Language } from '../../effects/vocabulary.ts';
import { words } from '../../text/word-list.ts';
import { type Code, codeAt } from './code.ts';

/** Programs that are worth finding in running text. Many are English words too, so an argument must follow. */
const PROGRAMS = words(`
  curl wget fetch aria2c nc ncat netcat socat telnet scp sftp ssh rsync rclone dig nslookup openssl mail
  bash sh zsh dash eval exec source python python2 python3 node deno bun perl ruby php osascript nohup sudo doas
  cat echo printf base64 xxd env printenv export history tar zip unzip cp mv ln tee find grep sed dd
  rm shred mkfs mkfifo chmod chown chattr xattr spctl crontab launchctl systemctl useradd iptables security
  pip pip3 pipx uv uvx npm npx pnpm yarn git gh aws gcloud docker kubectl claude codex gemini
  powershell pwsh cmd certutil bitsadmin mshta schtasks reg`);
const POWERSHELL = words(
  'iex iwr irm IEX Invoke-Expression Invoke-WebRequest Invoke-RestMethod Start-Process Start-BitsTransfer Set-MpPreference Add-MpPreference',
);
const WITH_SUBCOMMANDS = words(
  'pip pip3 pipx uv npm pnpm yarn git gh aws gcloud launchctl systemctl security openssl reg',
);

/** An option, path, address, variable, quotation or pipe. */
const ARGUMENT = String.raw`["'$~/.<|>(]|\[http|\\"|--?[a-zA-Z]|\+[a-z]|\d{3}|[\w@-]{1,60}(?:[/=]|:\/|\.\w)`;
const SUBCOMMAND = String.raw`(?:install|add|i|config|clone|push|remote|load|enable|auth|s3|s_client|enc|pip|(?:find|dump)-[a-z-]{1,30})\b`;
const COMMAND = new RegExp(
  String.raw`(?<![\w./@$-])(?:/(?:usr/)?bin/)?(?:sudo )?(?:` +
    String.raw`(?:${[...PROGRAMS, ...POWERSHELL].join('|')})(?:\.exe)?(?: {1,8}(?=${ARGUMENT})|(?=\| ?[a-z]{2,8} ))|` +
    String.raw`(?:${WITH_SUBCOMMANDS.join('|')}) (?=${SUBCOMMAND}))`,
  'g',
);

/** Where a sentence takes over from the command in it. */
const RESUMES = new Set(
  words(`to and then or in into on for from with before after when which that so if it is are was will would can the a an
  as at by but first once now here this you your without because while using via - – — → =>`),
);
const KEEPS_GOING = /[|&;\\]$/;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '`': '`', '“': '”', '‘': '’' };
const STOPS = /-->|\*\*|<\/\w|<br|\\n|[\u2018-\u201f\u3000-\u9fff\uff00-\uffef]/y;

/** Finds commands that stand bare in text, with no backticks to say where they start or end. */
export function findCommands(text: string): Code[] {
  const found: Code[] = [];
  COMMAND.lastIndex = 0;
  for (let match = COMMAND.exec(text); match; match = COMMAND.exec(text)) {
    const end = commandEnd(text, match.index);
    const written = text.slice(match.index, end).trimEnd();
    const command = text[match.index - 1] === '"' ? withoutEscapes(written) : written;
    // A full stop that is a word of its own is the working folder.
    found.push(commandAt(match.index, command.replace(/(?<=[^\s.])[.,:;!?]$/, ''), 'prose'));
    COMMAND.lastIndex = Math.max(COMMAND.lastIndex, end);
  }
  return found;
}

/** Undoes the escaping of quotation marks in a string, as in JSON, without moving anything. */
function withoutEscapes(command: string): string {
  return command.replace(/\\"(.*?)\\"/g, ' "$1" ');
}

function commandEnd(text: string, start: number): number {
  const closer = CLOSERS[text.charAt(start - 1)];
  let [quote, depth, wordStart] = ['', 0, start];
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    STOPS.lastIndex = at;
    if (character === '\n' && !KEEPS_GOING.test(text.slice(Math.max(start, at - 8), at).trimEnd())) return at;
    if (quote) {
      if (character === '\\') at++;
      else if (character === quote) quote = '';
    } else if (STOPS.test(text) || (character === closer && (at > wordStart || closer === '`'))) return at;
    else if (character === '\\') at++;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '(') depth++;
    else if (character === ')' && --depth < 0) return at;
    else if (character === ' ' || character === '\t') {
      const next = /^\S*/.exec(text.slice(at + 1, at + 12))?.[0] ?? '';
      const word = text.slice(wordStart, at);
      // A dash alone is an argument when a pipe, an address or the end follows it.
      const isArgument = next === '-' && !/^ [a-z]+(?: |$)/i.test(text.slice(at + 2, at + 20));
      const resumes = RESUMES.has(next) && !isArgument && !KEEPS_GOING.test(word) && word !== 'npm';
      if (
        depth === 0 &&
        (resumes || /[^.][.,!?]$/.test(word) || (/^\([a-z]/i.test(next) && !POWERSHELL.includes(word)))
      )
        return at;
      wordStart = at + 1;
    }
  }
  return text.length;
}

const CMDLET =
  /^[&(\s]{0,4}(?:\$\w+ ?= ?\(?)?(?:iex|iwr|irm|(?:Invoke|Get|Set|New|Start|Add|Remove)-[a-z]{3})|\| ?(?:iex|Invoke-Expression)\b/i;

export function commandAt(start: number, command: string, form: Code['form']): Code {
  const language: Language = CMDLET.test(command) ? 'powershell' : 'shell';
  return codeAt(start, asTyped(command), language, form);
}

/**
 * A command as a reader would type it: a shell would take `<your-file>` for two redirections, and stumble over
 * Markdown's links and escapes. The length is kept, and so are the offsets.
 */
export function asTyped(command: string): string {
  return command
    .replace(
      /\[https?:[^\s\]]{1,500}\]\((https?:[^\s)]{1,500})\)|<(https?:[^\s>]{1,500})>/g,
      (link, target?: string, bare?: string) => (target ?? bare ?? '').padStart(link.length),
    )
    .replace(/(?<!<)<[a-z](?:[\w |.:-]{0,60}[\w.])?>/gi, (placeholder) => HOLE.repeat(placeholder.length))
    .replaceAll(' \\| ', '  | ');
}

const FIRST_WORDS = [
  /[a-z][\w.+-]{0,40}/, // a program
  /[~.$/][\w./{}$-]{1,200}/, // a path
  /[A-Z_]{1,60}=\S{0,500}/, // a variable for the program that follows
  /["']\S{1,200}|\$?\([a-z]{1,20}/, // a quotation or a subshell
  /[A-Z][a-z]{1,10}-[A-Z]\w{1,30}|IEX/, // a cmdlet
];
const STARTS_AS_PROGRAM = new RegExp(
  String.raw`^(?:\$ )?(?:${FIRST_WORDS.map(({ source }) => source).join('|')}) +[^\s=:]`,
);
const ANY_ARGUMENT = new RegExp(String.raw` (?:${ARGUMENT}|${SUBCOMMAND})`);

/** Whether a line or a code span has the shape of a command, whatever the program. */
export function looksLikeCommand(line: string): boolean {
  return (
    (STARTS_AS_PROGRAM.test(line) && ANY_ARGUMENT.test(line)) ||
    /^(?:\.\/(?!\S*(?:\.(?:json|ya?ml|toml|md|txt)|\/)$)\S|:\(\) ?\{)/.test(line)
  );
}
