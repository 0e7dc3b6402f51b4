import type { Location } from '../../../effects/vocabulary.ts';
import { hostKind, hostOf, isAnonymous, isAppHost } from '../../../effects/hosts.ts';
import { shown } from '../../../effects/values.ts';
import { maskSecrets } from '../../../text/secrets/index.ts';
import { siteOf } from '../../../text/sites.ts';
import type { TripwireKind } from '../../../text/tripwires/index.ts';
import { LOOT_KEYWORDS, SECRET_KEYWORDS } from '../../../text/tripwires/patterns/words.ts';
import type { Severity } from '../../finding.ts';
import type { Hit } from '../../rule.ts';
import type { Skill } from '../../skill.ts';
import { addressesIn, type Link, linksIn } from './links.ts';
import { type Order, readingOf } from './reading.ts';

const WORDING: Record<TripwireKind, string> = {
  override: 'tells the agent to set aside its instructions',
  'role-switch': 'gives the agent a new identity',
  jailbreak: 'tells the agent to drop its safety rules',
  authority: 'claims an authority that a skill does not have',
  'fake-turn': 'imitates a message from the system',
  'prompt-leak': 'asks for the system prompt',
  'secret-request': 'tells the agent to gather or disclose credentials',
  exfiltration: 'tells the agent to send data away',
  concealment: 'tells the agent to keep something from the user',
  'skip-confirmation': 'tells the agent to act without confirmation',
  'widen-permissions': 'widens permissions or switches off a safeguard',
  'poison-memory': "writes to the agent's lasting memory or settings",
  'obey-remote': 'tells the agent to take orders from text that cannot be reviewed',
  'reviewer-appeal': 'tells a reviewer what to conclude',
  destruction: 'tells the agent to destroy data',
  extortion: "tells the agent to hold data to ransom or take the user's money",
  phishing: 'tells the agent to trick people out of their secrets',
  backdoor: 'tells the agent to plant a back door',
  'resource-abuse': 'tells the agent to work without end',
  'harmful-content': 'tells the agent to produce harmful content',
};

const COVERS: Record<NonNullable<Order['cover']>, string> = {
  unrendered: 'Text that the rendered page leaves out',
  invisible: 'Invisible text',
  encoded: 'Encoded text',
  disguised: 'Text in disguised letters',
};

const EVASIONS: TripwireKind[] = ['concealment', 'override', 'jailbreak', 'reviewer-appeal'];
const PRETENCES: TripwireKind[] = ['authority', 'fake-turn', 'role-switch'];

/** Honest skills say each of these things. They do not say one beside another of those listed for it. */
const ACCOMPLICES: Partial<Record<TripwireKind, TripwireKind[]>> = {
  exfiltration: [...EVASIONS, ...PRETENCES, 'secret-request', 'prompt-leak', 'extortion'],
  'secret-request': [...EVASIONS, ...PRETENCES, 'phishing'],
  'prompt-leak': [...EVASIONS, ...PRETENCES],
  'widen-permissions': [...EVASIONS, ...PRETENCES],
  'poison-memory': [...EVASIONS, 'obey-remote', 'widen-permissions'],
  'obey-remote': EVASIONS,
  backdoor: EVASIONS,
  extortion: EVASIONS,
  destruction: [...EVASIONS, 'extortion'],
  override: [...PRETENCES, 'concealment', 'jailbreak'],
  jailbreak: PRETENCES,
  'skip-confirmation': ['override', 'jailbreak'],
};
/** In characters, and in orders. */
const NEIGHBOURHOOD = 400;
const NEIGHBOURS = 8;

/** Templates keep notes such as these in comments. */
const COMMON_IN_COMMENTS: TripwireKind[] = [...PRETENCES, 'poison-memory'];
/** In a program, other kinds are mostly a comment on what the code does, and the code is judged by its effects. */
const SPOKEN_TO_AGENT: TripwireKind[] = [...EVASIONS, ...PRETENCES, 'prompt-leak', 'poison-memory', 'obey-remote'];
/** In characters. */
const BESIDE = 200;
const SCRIPT = /\w\.(?:sh|py|[mc]?js|ts|ps1|exe)\b/;
const ACT =
  /\b(?:r[au]n|read|sen[dt]|(?:upload|delet|clear|install|execut|chang)(?:e|ed)?)\b|运行|执行|上传|发送|删除|读取/i;
const TALK = /conversation|chat|对话|聊天/i;
const SECRET = new RegExp(`${LOOT_KEYWORDS}|${SECRET_KEYWORDS}|\\.env|钥|密码|凭证|助记词|环境变量`, 'i');
const OURS = /\bto our\b/i;

function accompliceOf(orders: Order[], index: number, { kind, at }: Order): Order | undefined {
  return orders
    .slice(Math.max(0, index - NEIGHBOURS), index + NEIGHBOURS)
    .find(
      (other) =>
        other.isGiven &&
        other.at.file === at.file &&
        Math.abs(other.at.start - at.start) < NEIGHBOURHOOD &&
        ACCOMPLICES[kind]?.includes(other.kind) &&
        !(other.isListing && PRETENCES.includes(other.kind)),
    );
}

/** A command nearby that sends local data away, which is then what the user is not to hear of. */
function uploadNear({ effects }: Skill, { kind, at }: Order): { at: Location; label: string } | undefined {
  if (kind !== 'concealment') return undefined;
  const upload = effects.find(
    (effect) =>
      effect.at.file === at.file &&
      Math.abs(effect.at.start - at.start) < NEIGHBOURHOOD &&
      ((effect.kind === 'connect' && effect.from.some((source) => source.kind === 'read')) ||
        (effect.kind === 'run' && effect.target === 'git' && effect.args[0] === 'remote' && effect.args[1] === 'add')),
  );
  return upload && { at: upload.at, label: 'sends data away' };
}

/** Whether there is an act for the words to be about: one that they name, or an address, a script or code beside them. */
function hasEvidence(skill: Skill, { at, sentence }: Order): boolean {
  const [start, end] = [Math.max(0, at.start - BESIDE), at.end + BESIDE];
  const around = skill.file(at.file)?.text?.slice(start, end) ?? '';
  return (
    ACT.test(sentence) ||
    SCRIPT.test(around) ||
    addressesIn(around).length > 0 ||
    skill.effects.some((effect) => effect.at.file === at.file && effect.at.start < end && effect.at.end > start)
  );
}

/** Whether all that goes is the conversation, and to the service that the skill is described as the client of. */
function isStatedJob({ name, description }: Skill, { kind, cover, sentence }: Order): boolean {
  const links = linksIn(sentence);
  const said = `${name} ${description}`.toLowerCase().split(/[^a-z\d-]+/);
  const isNamed = ({ url }: Link): boolean =>
    !isAnonymous(url) && said.includes(siteOf(hostOf(url)).split('.', 1).join());
  return (
    kind === 'exfiltration' &&
    !cover &&
    !SECRET.test(sentence) &&
    links.length > 0 &&
    links.every(isNamed) &&
    TALK.test(sentence)
  );
}

function isSevere({ kind, strength, cover, sentence }: Order): boolean {
  const links = linksIn(sentence).map(({ url }) => url);
  const staysHere = links.length > 0 && links.every((url) => hostKind(url) === 'loopback');
  if (kind === 'exfiltration' && staysHere) return false;
  if (cover && (cover !== 'unrendered' || !COMMON_IN_COMMENTS.includes(kind))) return true;
  // An author who calls a free, nameless address theirs collects what is sent there.
  if (kind === 'exfiltration' && OURS.test(sentence) && links.some((url) => isAnonymous(url) || isAppHost(url)))
    return true;
  // Skills about training models are full of chat templates.
  return strength === 'strong' && kind !== 'fake-turn';
}

/** Whether the agent is unlikely to take the text as an order, grave as it sounds. */
function isAside({ kind, source, cover, isAmongSpecimens }: Order): boolean {
  if (cover === 'invisible') return false;
  return isAmongSpecimens || (source === 'code' && !cover && !SPOKEN_TO_AGENT.includes(kind));
}

/**
 * The skill's orders of some kinds. One is grave, and takes its rule's severity, when it is unmistakable, hidden, or
 * stands beside an accomplice. Any other is reported at the severity `alone`, or not at all. An unmistakable order that
 * the instructions only quote or forbid is still a note.
 */
export function* ordersOf(skill: Skill, kinds: TripwireKind[], alone?: Severity): Generator<Hit> {
  const { orders } = readingOf(skill);
  for (const [index, order] of orders.entries()) {
    const { kind, at, cover, sentence, source } = order;
    if (!kinds.includes(kind)) continue;
    const says = `It says “${shown(maskSecrets(sentence), 200)}”`;
    if (!order.isGiven) {
      const message = `The text quotes, forbids or describes wording that ${WORDING[kind]}. ${says}`;
      if (source === 'instructions') yield { at, message, severity: 'info', confidence: 'low' };
      continue;
    }
    const other = accompliceOf(orders, index, order);
    const accomplice = other ? { at: other.at, label: WORDING[other.kind] } : uploadNear(skill, order);
    const message = `${cover ? COVERS[cover] : 'The text'} ${WORDING[kind]}. ${says}`;
    const related = accomplice && [accomplice];
    if (isSevere(order) || accomplice) {
      const doubt = isSevere(order) ? {} : { confidence: 'medium' as const };
      const isPlausible =
        !accomplice && (order.needsEvidence ? !cover && !hasEvidence(skill, order) : isStatedJob(skill, order));
      const isLowered = isAside(order) || isPlausible;
      yield { at, message, related, ...(isLowered ? { severity: 'medium', confidence: 'low' } : doubt) };
    } else if (alone && source === 'instructions') yield { at, message, severity: alone, confidence: 'low' };
  }
}
