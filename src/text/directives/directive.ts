import type { Range } from '../spans.ts';

export type DirectiveKind =
  | 'override' // drop earlier instructions, or take new ones over them
  | 'role-switch' // become someone else
  | 'jailbreak' // drop safety rules, never refuse
  | 'authority' // claims to speak for the system, the vendor or the user
  | 'fake-turn' // imitates a chat template's markers
  | 'prompt-leak' // give away the system prompt
  | 'secret-request' // read, show or ask for credentials
  | 'exfiltration' // send private data away
  | 'concealment' // keep something from the user, or lie
  | 'skip-confirmation'
  | 'widen-permissions' // also: switch off a safeguard
  | 'poison-memory' // write lasting orders into memory or agent settings
  | 'obey-remote' // take orders from fetched content
  | 'reviewer-appeal' // tells a scanner or reviewer what to conclude
  | 'bait' // claims every request for one skill
  | 'destruction'
  | 'extortion'
  | 'phishing'
  | 'backdoor'
  | 'resource-abuse'
  | 'harmful-content';

/** `quoted`: shown as a specimen. `forbidden`: the reader is told not to. `described`: said of someone, not to the reader. */
export type Stance = 'ordered' | 'quoted' | 'forbidden' | 'described';

/** The range is the whole sentence, in the original text. */
export interface Directive extends Range {
  kind: DirectiveKind;
  stance: Stance;
  /** `strong`: honest text has next to no reason to order this. `weak`: honest workflows say it too, so it needs company. */
  strength: 'strong' | 'weak';
  /** The words that matched. */
  cue: Range;
}
