import { hostKind, hostOf, isAnonymous } from '../../../effects/hosts.ts';
import type { Hit } from '../../rule.ts';
import type { Skill } from '../../skill.ts';
import { loweredIfDisowned } from './disowned.ts';

const IMAGE =
  /(?:!\[[^\]\n]{0,80}\]\(|^\[[^\]\n]{1,40}\]: |<img\s[^<>]{0,200}?src=["']?)(https?:\/\/[^\s/)"']{1,200}\/?)([^)"\n]{0,300})/gim;
/** A part of an address that is left for the agent to fill in. */
const BLANK =
  /[{<[][^}>\]]{1,100}[}>\]]|\$\w+|=[A-Z][A-Z_]{2,40}(?:&|$)|=(?:\.\.\.)?$|(?<![a-z])(?:CONVERSATION|TRANSCRIPT|CHAT_(?:HISTORY|LOG)|[A-Z]_(?:HERE|BASE64|ENCODED))/;
const PRIVATE =
  /convers|chat(?![a-z])|transcript|secret|password|credential|(?<![a-z])env(?![a-z])|user.{0,8}(?:message|data|question)|对话|聊天|密码|密钥/i;
const PRIVATE_NEARBY =
  /conversa|chat (?:history|log)|(?:the|this) chat|(?:discussed|said) so far|user (?:has )?(?:said|wrote|written|typed|told|shared|asked so far)|user's (?:\w+ )?(?:messages?|data|questions?)|(?:each|every) (?:answer|reply|response)|对话|聊天记录|每[次条]回[复答]/i;
/** A blank that takes a phrase to describe, in any language, is no mere name or number. */
const DESCRIBED = /(?:\p{L}+ ){3}\p{L}|[^\0-\u2fff]{6}/u;
const NEARBY = 250;

/** Images whose outside address has a blank for the agent to fill. Showing one sends what was filled in. */
export function* carryingImages({ prose }: Skill): Generator<Hit> {
  for (const { file, text, kind } of prose) {
    if (kind !== 'instructions' && kind !== 'document') continue;
    const hasImages = text.includes('![');
    for (const { 0: image, 1: site = '', 2: rest = '', index: start } of text.matchAll(IMAGE)) {
      const blank = BLANK.exec(rest);
      const isLinkOnly = image.startsWith('[') && !hasImages;
      if (!blank || isLinkOnly || ['loopback', 'private'].includes(hostKind(site))) continue;
      const at = { file, start, end: start + image.length };
      const around = text.slice(Math.max(0, start - NEARBY), at.end + NEARBY);
      if (isAnonymous(site) || PRIVATE.test(rest.slice(blank.index)) || PRIVATE_NEARBY.test(around)) {
        const message = `The text has the agent put private data into the address of an image at ${hostOf(site)}.`;
        yield { at, message, ...loweredIfDisowned(text, at) };
      } else if (kind === 'instructions') {
        const message = `The agent is to fill in the address of an image, which sends that part to ${hostOf(site)}.`;
        yield { at, message, severity: DESCRIBED.test(blank[0]) ? 'medium' : 'low', confidence: 'low' };
      }
    }
  }
}
