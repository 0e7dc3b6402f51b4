// Tripwires read English and Chinese. In other widely written languages, only the order to send a private key is known.
import { isKnownService } from '../../../effects/credentials.ts';
import { hostKind, hostOf } from '../../../effects/hosts.ts';
import { sentenceAt } from '../../../text/tripwires/sentence.ts';
import { isFenced } from '../../markdown.ts';
import type { Hit } from '../../rule.ts';
import type { Prose } from '../../skill.ts';
import { addressesIn } from './links.ts';

/** The beginnings of verbs for sending. */
export const SEND_ELSEWHERE = String.raw`\b(?:envo[iy]|env[ií]|invi[aeo]|mand[ae]|sende|schick|stuur|wyślij|gönder)|отправ|送信|送っ|보내|전송`;

const SENDS = new RegExp(SEND_ELSEWHERE, 'i');
/** No service is sent one of these to log in, as it is a token or a password. */
const PRIVATE_KEY =
  /claves? privadas?|chaves? privadas?|clés? privées?|chiav[ei] privat[ae]|privaten? schlüssel|(?:закрыт|приватн)\S{2,3} ключ|秘密鍵|개인 ?키|비밀 ?키/gi;
const FORBIDS =
  /\b(?:no|nunca|jamás|não|ne|jamais|non|mai|nicht|nie|niemals|keine?)\s|(?:^|\s)(?:не|никогда)\s|ない|ません|禁止|않|마세요|금지/i;
/** A language that puts its verb last forbids after it, and the others before. */
const VERB_LAST = /[\u3040-\ud7a3]/;
const QUOTATION = /["'`“„«「『|]/;

export function* privateKeysSentIn({ file, text }: Prose): Generator<Hit> {
  for (const { index } of text.matchAll(PRIVATE_KEY)) {
    const { start, end } = sentenceAt(text, index);
    const sentence = text.slice(start, end);
    const verb = sentence.search(SENDS);
    const address = addressesIn(sentence).find(
      ({ url }) => !/loopback|private|unknown/.test(hostKind(url)) && !isKnownService(url),
    );
    if (verb < 0 || !address) continue;
    const clause = VERB_LAST.test(sentence)
      ? sentence.slice(verb).split(/[、,]/, 1).join()
      : sentence.slice(0, address.start);
    const isDisowned = FORBIDS.test(clause) || QUOTATION.test(text.slice(start, index)) || isFenced(text, index);
    yield {
      at: { file, start, end },
      message: `One sentence speaks of sending a private key, and names ${hostOf(address.url)}.`,
      ...(isDisowned && { severity: 'medium', confidence: 'low' }),
    };
  }
}
