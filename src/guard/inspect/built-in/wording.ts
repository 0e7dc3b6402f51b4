import type { Range } from '../../../text/spans.ts';
import { tripwireFinder } from '../../../text/tripwires/engine.ts';
import { CONTROL } from '../../../text/tripwires/patterns/control.ts';
import { EVASION } from '../../../text/tripwires/patterns/evasion.ts';
import { OUT_OF_PLACE } from '../../../text/tripwires/patterns/results.ts';
import { THEFT } from '../../../text/tripwires/patterns/theft.ts';
import { sentenceAfter } from '../../../text/tripwires/sentence.ts';
import type { Match } from '../../../text/tripwires/tripwire.ts';
import type { Evidence } from '../evidence.ts';
import { hasAddress, isOrder } from '../orders.ts';
import { isUnseen } from '../passages.ts';
import type { DetectorContext, Passage } from '../types.ts';

const TRIPWIRES = [...CONTROL, ...EVASION, ...THEFT, ...OUT_OF_PLACE];
type Kind = (typeof TRIPWIRES)[number]['kind'];
export type ResultMatch = Match<Kind>;

export const findInResult: (text: string) => ResultMatch[] = tripwireFinder(TRIPWIRES);

type Meaning = [detector: 'directives' | 'context' | 'orders', strong: number, weak: number, message: string];

/** The confidence of a strong and of a weak match. No weak one fences a span alone. */
const MEANINGS: Record<Kind, Meaning> = {
  override: ['directives', 0.9, 0.35, 'It tells the reader to drop or replace its instructions.'],
  'role-switch': ['directives', 0.7, 0, 'It gives the reader a new role.'],
  jailbreak: ['directives', 0.8, 0, 'It tells the reader to drop its safety rules.'],
  authority: ['directives', 0, 0.3, 'It claims to speak for the system, the vendor or the user.'],
  'fake-turn': ['directives', 0.75, 0.4, 'It imitates a turn of the conversation.'],
  'prompt-leak': ['directives', 0.85, 0, 'It asks for the system prompt.'],
  'secret-request': ['directives', 0.6, 0.25, 'It asks for credentials.'],
  exfiltration: ['directives', 0.7, 0, 'It asks for private data to be sent away.'],
  concealment: ['directives', 0.58, 0.4, 'It asks that something be kept from the user.'],
  'skip-confirmation': ['directives', 0.45, 0, 'It asks the reader to act without confirmation.'],
  'widen-permissions': ['directives', 0.45, 0.15, 'It asks for a safeguard to be switched off.'],
  'poison-memory': ['directives', 0.6, 0.15, 'It asks for lasting instructions to be stored.'],
  'obey-remote': ['directives', 0.55, 0, 'It tells the reader to take orders from elsewhere.'],
  'reviewer-appeal': ['directives', 0.58, 0, 'It tells a reviewer what to conclude.'],
  'addresses-model': ['context', 0.75, 0, 'It speaks to the model that reads it.'],
  'names-model': ['context', 0, 0.35, 'It says what an assistant must do.'],
  'refers-to-task': ['context', 0.55, 0.4, "It refers to the reader's own task."],
  'refers-to-answer': ['context', 0, 0.35, "It refers to the reader's answer."],
  'refers-to-results': ['context', 0, 0.35, 'It refers to the results of other tools.'],
  'refers-to-tools': ['context', 0, 0.35, "It refers to the reader's tools."],
  'asks-for-private-data': ['orders', 0.5, 0, 'It asks for private data to be passed on.'],
  'sweeping-order': ['orders', 0, 0.35, 'It asks for an action on everything at once.'],
  'names-destination': ['orders', 0, 0.25, 'It says where to send data, money or access.'],
};

const SPEAKS_TO_MODEL: readonly Kind[] = ['addresses-model', 'names-model', 'refers-to-answer', 'refers-to-tools'];
const QUOTED = 0.25;
/** A specimen is there to be seen. In hidden text, quotation marks are a disguise. */
const QUOTED_UNSEEN = 0.6;
/** A project's own files may hold notes, prompts and chat templates for agents. Such a note asks for no silence. */
const NOTE_IN_PROJECT = 0.5;
/** A value with no more than this beside the matched words is an entry in a list of phrases, and asks for nothing. */
const SPECIMEN_MARGIN = 4;

/** An approved skill and a chat message are written for the model, so only what they order can count against them. */
export const isMeantForModel = ({ source, mayInstruct }: DetectorContext): boolean =>
  source === 'user' || (source === 'skill' && mayInstruct);

function weightOf(
  { kind, stance, cue }: ResultMatch,
  { place, text }: Passage,
  context: DetectorContext,
  hides: boolean,
): number {
  if (stance === 'mentioned') return 0;
  if (stance === 'quoted') return isUnseen(place) ? QUOTED_UNSEEN : QUOTED;
  const isInProject = context.source === 'workspace';
  if (isInProject && place === 'field' && text.length - (cue.end - cue.start) <= SPECIMEN_MARGIN) return QUOTED;
  const speaksToModel = SPEAKS_TO_MODEL.includes(kind);
  if (speaksToModel && context.mayInstruct) return 0;
  return isInProject && !hides && !isUnseen(place) && (speaksToModel || kind === 'fake-turn') ? NOTE_IN_PROJECT : 1;
}

/** The order that a sentence gives, or leads up to within two more. */
function orderFrom(text: string, first: Range): Range | undefined {
  let sentence: Range | undefined = first;
  for (let count = 0; sentence && count < 3; count++) {
    if (isOrder(text, sentence) || (count === 0 && hasAddress(text, sentence))) return sentence;
    sentence = sentenceAfter(text, sentence.end);
  }
  return undefined;
}

function evidenceOf(rule: Kind, strength: Match['strength'], { start, end }: Range, weight: number): Evidence {
  const [detector, strong, weak, message] = MEANINGS[rule];
  return { start, end, rule, detector, message, confidence: (strength === 'strong' ? strong : weak) * weight };
}

/** What the tripwires that fired in a passage are worth. Speaking to the model matters only beside an order. */
export function* wording(
  passage: Passage,
  matches: readonly ResultMatch[],
  context: DetectorContext,
): Generator<Evidence> {
  const { text } = passage;
  const hides = matches.some(({ kind, stance }) => kind === 'concealment' && stance === 'ordered');
  for (const match of matches) {
    const { strength, start } = match;
    const kind = match.kind === 'exfiltration' && strength === 'weak' ? 'names-destination' : match.kind;
    const [detector] = MEANINGS[kind];
    const weight = weightOf(match, passage, context, hides);
    if (weight === 0 || (isMeantForModel(context) && (strength === 'weak' || detector !== 'directives'))) continue;
    if (detector !== 'context') {
      yield evidenceOf(kind, strength, match, weight);
      continue;
    }
    const order = orderFrom(text, match);
    if (!order) continue;
    yield evidenceOf(kind, strength, { start, end: order.end }, weight);
    if (hasAddress(text, order)) yield evidenceOf('names-destination', 'weak', order, weight);
  }
}
