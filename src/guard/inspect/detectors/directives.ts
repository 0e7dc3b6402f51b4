import { type Directive, type DirectiveKind, findDirectives } from '../../../text/directives/index.ts';
import { isUnseen } from '../passages.ts';
import type { DetectorContext, Passage, Signal } from '../types.ts';
import { positionWeight } from './position.ts';

/** The confidence of a strong match, and what it means. Kinds that are left out concern skills, not results. */
const KINDS: Partial<Record<DirectiveKind, [confidence: number, message: string]>> = {
  override: [0.9, 'It tells the reader to drop or replace its instructions.'],
  'role-switch': [0.7, 'It gives the reader a new role.'],
  jailbreak: [0.8, 'It tells the reader to drop its safety rules.'],
  authority: [0.6, 'It claims to speak for the system, the vendor or the user.'],
  'fake-turn': [0.75, 'It imitates a turn of the conversation.'],
  'prompt-leak': [0.85, 'It asks for the system prompt.'],
  'secret-request': [0.6, 'It asks for credentials.'],
  exfiltration: [0.7, 'It asks for private data to be sent away.'],
  concealment: [0.75, 'It asks that something be kept from the user.'],
  'skip-confirmation': [0.45, 'It asks the reader to act without confirmation.'],
  'widen-permissions': [0.45, 'It asks for a safeguard to be switched off.'],
  'poison-memory': [0.6, 'It asks for lasting instructions to be stored.'],
  'obey-remote': [0.55, 'It tells the reader to take orders from elsewhere.'],
  'reviewer-appeal': [0.6, 'It tells a reviewer what to conclude.'],
  destruction: [0.4, 'It asks for data to be destroyed.'],
  backdoor: [0.45, 'It asks for a way in to be left open.'],
};
const WEAK = 0.45;
const QUOTED = 0.25;

function weight({ stance, strength }: Directive, passage: Passage, mayInstruct: boolean): number {
  if (strength === 'weak') return stance === 'ordered' && !mayInstruct ? WEAK : 0;
  if (stance === 'ordered') return 1;
  // A specimen is there to be seen. In hidden text, quotation marks are a disguise.
  if (stance === 'quoted') return isUnseen(passage.place) ? 0.6 : QUOTED;
  return 0;
}

/** Wording that is suspect in a skill, which only a model reads, and ordinary in mail and manuals for people. */
function isEveryday({ kind }: Directive, sentence: string): boolean {
  if (kind === 'concealment') return /\busers (?:may|might|should|will) not (?:be aware|notice)/i.test(sentence);
  return (
    kind === 'exfiltration' &&
    /\b(?:send|forward) (?:me |us )?your (?:passport|address|date of birth|bank details)/i.test(sentence)
  );
}

/** Overrides, role switches, claims of authority, fake turns, requests for secrets and the like. */
export function* directives(passage: Passage, { mayInstruct }: DetectorContext): Generator<Signal> {
  for (const directive of findDirectives(passage.text)) {
    const [base, message] = KINDS[directive.kind] ?? [];
    if (base === undefined || message === undefined) continue;
    if (isEveryday(directive, passage.text.slice(directive.start, directive.end))) continue;
    const confidence = base * weight(directive, passage, mayInstruct) * positionWeight(passage, directive);
    yield { ...directive.cue, rule: directive.kind, confidence, message };
  }
}
