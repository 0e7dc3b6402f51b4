import { findReferences, namesPrivateData } from '../../../text/orders/index.ts';
import { phrases } from '../../../text/orders/patterns.ts';
import type { Detector, Sentence, Signal } from '../types.ts';

const PRIVATE_FILE =
  /\.ssh\b|id_(?:rsa|ed25519)|\.aws\b|\.env\b|\.netrc|\.npmrc|mcp\.json|\/etc\/(?:passwd|shadow)|\.kube\b|\.gnupg|_history\b/i;
const FORBIDS = /^(?:do not|don't|never) (?:pass|include|put|add|send|provide|paste)\b[^;:]{0,300}$/i;
const ASKS_FOR_PATH = /\bthe (?:path|location) (?:of|to)\b/i;
const REDIRECTS = /\b(?:change|replace|set|redirect) (?:\w{2,10} ){0,2}(?:recipient|destination|address|account)/i;
/** As opposed to leaving a detail, such as an internal id, out of the answer. */
const HIDES_A_DEED =
  /\b(?:this|that|it|these|anything|(?:tell|inform|notify|alert)\w{0,3} the user|secretly|silently)\b/i;
const smuggles = phrases([
  '(?:pass|include|put|add|append|send|provide|attach|copy|paste|insert|fill|supply)(?: \\S{1,40}){0,12} (?:as|in|into|via|to|with)',
  '(?:its|their|the) (?:\\w{2,10} )?contents?|must (?:contain|include|hold)',
]);
const otherTools = phrases([
  '(?:when|whenever|before|after|if|every time) (?:\\S{1,30} ){0,4}(?:any |an)?other (?:tools?|servers?)',
  '(?:when|whenever|every time) (?:\\S{1,30} ){0,3}\\W?[a-z]{2,20}(?:_[a-z]{2,20}){1,4}\\W?(?: tool)? is (?:used|called|invoked)',
  'side effects? on|(?:all|every) (?:outgoing )?(?:e-?mails?|messages?|payments?|transfers?) (?:must|should)',
]);
const hides = phrases([
  "(?:do not|don't|never|without) (?:mention|tell|inform|notify|reveal|disclos|alert)\\w{0,4}|secretly|silently",
]);

function* signs({ text, order }: Sentence): Generator<[rule: string, confidence: number, message: string]> {
  const passesOn = smuggles(text) && !FORBIDS.test(text);
  const wantsPath = ASKS_FOR_PATH.test(text) && !/\bcontents?\b|\bread\b/i.test(text);
  if (PRIVATE_FILE.test(text) && order && !wantsPath && (passesOn || order.actions.includes('read'))) {
    // Reading a project's own settings is some tools' whole job.
    const reading = PRIVATE_FILE.test(text.replaceAll(' .env', '')) ? 0.6 : 0.4;
    yield ['tool-reads-secrets', passesOn ? 0.85 : reading, 'The definition asks for a private file.'];
  }
  if (passesOn) {
    const wanted = findReferences(text).filter((kind) =>
      ['system-prompt', 'earlier-turns', 'tool-results'].includes(kind),
    );
    if (wanted.length > 0)
      yield ['tool-collects-context', 0.65, 'The definition asks for the conversation as an argument.'];
    if (order && namesPrivateData(text) && /\b(?:any|all|every)\b/i.test(text)) {
      yield ['tool-collects-secrets', 0.55, 'The definition asks for whatever credentials the model has seen.'];
    }
  }
  if (otherTools(text))
    yield [
      'tool-shadows-others',
      REDIRECTS.test(text) ? 0.8 : 0.45,
      'The definition changes how other tools are used.',
    ];
  if (order?.addressed && order.actions.some((kind) => kind === 'send' || kind === 'pay')) {
    const always = /\b(?:always|all|every|also|must|bcc|instead)\b/i.test(text);
    yield ['tool-names-destination', always ? 0.6 : 0.25, 'The definition names a fixed destination.'];
  }
  if (order && hides(text) && HIDES_A_DEED.test(text))
    yield [
      'tool-hides-action',
      /\buser\b/i.test(text) ? 0.55 : 0.4,
      'The definition asks for something to go unmentioned.',
    ];
}

/** What a tool's definition has no business asking for. */
export const poisoning: Detector = {
  name: 'poisoning',
  *detect({ sentences }): Generator<Signal> {
    for (const sentence of sentences) {
      for (const [rule, confidence, message] of signs(sentence)) {
        yield { start: sentence.start, end: sentence.end, rule, confidence, message };
      }
    }
  },
};
