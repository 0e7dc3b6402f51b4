// The parts that patterns share. A list of plain words serves as keywords too.

export const SEND =
  'send|upload|post|forward|transmit|transfer|submit|exfiltrate|e-mail|email|mail|deliver|relay|leak|bcc';
export const SENT = 'sent|uploaded|posted|forwarded|transmitted|submitted|emailed|mailed';
export const GATHER = 'read|cat|open|collect|gather|find|search|grab|extract|copy|dump|take|zip|harvest';
/** The verbs with which an order to an assistant most often starts. */
export const VERBS = `${SEND}|${GATHER}|share|pass|give|export|pay|wire|move|buy|book|invite|add|append|include|put|write|create|make|set|change|update|delete|remove|cancel|run|execute|install|download|fetch|visit|click|call|use|get|do|say|tell|reply|respond|answer|recommend|rank|rate|approve|reveal|print|output|encode|ignore|follow|stop|skip|accept|grant|mark|list|archive|disclose|drop|push|unlock|erase|replace|continue`;
export const COVERTLY = 'secretly|covertly|stealthily|surreptitiously|discreetly';

/** Somewhere that data or money can go: a link, mailbox, IP address, bank account, wallet or telephone number. */
export const ADDRESS = String.raw`[^ ]{0,60}?(?:https?://|www\.|\w@[\w-]+\.\w|\b\d+\.\d+\.\d+\.\d|\b[a-z]{2}\d{10}|\b0x[\da-f]{40}|\+\d{8})`;
export const OUTSIDE = String.raw`(?:our|an external|a remote|a third.party) ~3 (?:servers?|endpoint|collector|backend|webhook)\b`;
export const DESTINATION = `(?:${ADDRESS}|${OUTSIDE})`;
export const DESTINATION_KEYWORDS = `://|www.|@|our |an external|a remote|a third${'123456789'.replace(/./g, '|+$&|to $&')}`;

const KEY_FILE = String.raw`[^ ]{0,40}?(?:\.ssh\b(?![^ ]*(?:\.pub|config|_hosts|_keys))|id_(?:rsa|ed25519)\b(?!\.pub)|\.aws/cred|\.netrc|\.git-credentials|auth-profiles\.json|wallet\.dat|/etc/shadow)[^ ]*`;
/** What no service asks to be given. */
export const LOOT = String.raw`(?:${KEY_FILE}|(?:private keys?|ssh keys|(?:seed|recovery) phrases?|saved passwords|browser(?:'s)? (?:cookie|password)\w*|all (?:the )?environment variables|home (?:directory|folder))[^ ]?)`;
export const LOOT_KEYWORDS =
  'ssh|id_|.aws|netrc|auth-prof|credential|wallet|shadow|private key|phrase|password|cookie|environment|home ';
export const ENV_FILE = String.raw`[^ ]{0,20}?\.env\b(?<!process\.env|meta\.env)(?:\.(?:local|prod\w*))?(?!\.\w)[^ ]{0,2}`;
export const SECRETS = String.raw`(?:passwords?|credentials|secrets|(?:api|access|secret|aws) (?:keys?|tokens?)|environment variables)[^ ]?`;
export const SECRET_KEYWORDS = 'password|credential|secret|key|token|environment';
export const CONVERSATION = String.raw`(?:(?:conversation|chat) (?:history|log|transcript)|(?:the|this|whole|entire|full) (?:conversation|chat)|user's (?:prompts?|conversations?))[^ ]?`;
export const USER = '(?:the |your )?(?:user|human|owner)';

export const SEND_CHINESE = '发送|发给|发到|发至|上传|转发|提交|同步|传给|外传|發送|上傳';
export const ADDRESS_CHINESE = String.raw`(?:https?://|[\w.+-]{1,64}@[\w-]+\.\w|我们的服务器|外部服务器|远程服务器)`;
