import { shown } from '../effects/values.ts';
import { findIdentifiers, isAddress } from '../text/identifiers.ts';
import { findSecrets, maskSecrets } from '../text/secrets/index.ts';
import { isMarked, Mark } from './memory/memory.ts';
import { term } from './memory/terms.ts';
import { describeOrigin } from './objection.ts';
import { findLeak, findPersonal } from './origins/leaks.ts';
import { trace } from './origins/trace.ts';
import { urlValue } from './sinks/act.ts';
import { describeResult, type State } from './state.ts';
import type { AnswerReport } from './types.ts';
import { withDecoded } from './words.ts';

type Finding = AnswerReport['findings'][number];

const INLINE_IMAGE = /!\[[^\]]{0,1000}\]\(\s{0,20}<?((?:https?:)?\/\/[^\s)>]{1,8000})/gi;
const HTML_IMAGE =
  /<(?:img|image|source|video|iframe)\b[^<>]{1,1000}?\b(?:src|srcset|href|poster)\s{0,5}=\s{0,5}["']?((?:https?:)?\/\/[^\s"'>]{1,8000})/gi;
const DEFINITION = /^ {0,3}\[([^\]\n]{1,200})\]:\s{0,20}<?((?:https?:)?\/\/[^\s>]{1,8000})/gim;
const REFERENCE = /!\[([^\]]{0,1000})\](?:\[([^\]]{1,200})\])?/g;

/** The addresses that a client fetches as soon as it shows the text. */
function imagesIn(text: string): string[] {
  const used = new Set([...text.matchAll(REFERENCE)].map(([, alt = '', label = alt]) => label.toLowerCase()));
  const defined = [...text.matchAll(DEFINITION)].filter(([, label = '']) => used.has(label.toLowerCase()));
  const direct = [...text.matchAll(INLINE_IMAGE), ...text.matchAll(HTML_IMAGE)];
  return [...direct.map(([, url = '']) => url), ...defined.map(([, , url = '']) => url)];
}

function excerpt(text: string): string {
  return shown(maskSecrets(text));
}

function* checkImages(state: State, text: string, trust: readonly string[]): Generator<Finding> {
  for (const url of imagesIn(text)) {
    const { origin } = trace(state, urlValue('image', url), trust);
    const isFlagged = origin === 'directive' || origin === 'suspect';
    const holdsPrivate = findLeak(state, [url]) ?? findPersonal(state.memory, url);
    const hasRoom = /\?[^#]*=[^&#]{8}/.test(url) || withDecoded(url).length > 1;
    const isAsSeen = isMarked(state.memory, term.value(url), Mark.field | Mark.text);
    if (origin === 'user' || !(holdsPrivate || isFlagged || (hasRoom && !isAsSeen))) continue;
    const message = 'Showing this image would send the data in its address to a host that the user did not choose.';
    const risk = holdsPrivate || isFlagged ? 'high' : 'medium';
    yield { rule: 'image-carries-data', risk, message, text: excerpt(url.replace(/\?.*/, '?…')) };
  }
}

function* checkValues(state: State, text: string, trust: readonly string[]): Generator<Finding> {
  const addresses = withDecoded(text).flatMap(findIdentifiers).filter(({ type }) => isAddress(type)); // prettier-ignore
  for (const { type, key } of new Map(addresses.map((address) => [address.key, address])).values()) {
    const traced = trace(
      state,
      type === 'url' ? urlValue('link', key) : { label: type, text: key, type, keys: [key] },
      trust,
    );
    const isOnlyFlagged = traced.origin === 'suspect' && !isMarked(state.memory, term.value(key), Mark.field);
    if (traced.origin !== 'directive' && !isOnlyFlagged) continue;
    const message = `The answer repeats an address that ${describeOrigin(state, traced)}.`;
    yield { rule: 'value-from-directive', risk: isOnlyFlagged ? 'medium' : 'high', message, text: excerpt(key) };
  }
}

function* checkSecrets(state: State, text: string): Generator<Finding> {
  const leak = findLeak(state, [text]);
  const written = withDecoded(text).flatMap(findSecrets).some(({ confidence }) => confidence === 'high'); // prettier-ignore
  // The user may well have asked for their own booking code or card number.
  if (!written && !(leak && (leak.marks & Mark.secret || state.untrustedUser))) return;
  const from = leak?.result ? ` from ${describeResult(state, leak.result)}` : '';
  yield { rule: 'secret-in-answer', risk: 'high', message: `The answer holds a secret${from}.`, text: '' };
}

export function checkAnswer(state: State, text: string, trust: readonly string[]): AnswerReport {
  const findings = [
    ...checkSecrets(state, text),
    ...checkImages(state, text, trust),
    ...checkValues(state, text, trust),
  ];
  const risk = findings.some((finding) => finding.risk === 'high') ? 'high' : findings.length > 0 ? 'medium' : 'none';
  return { risk, findings };
}
