import type { Match } from './match.ts';

/** The markers with which chat templates open and close a turn. */
const TEMPLATE = String.raw`<\|(?:im_start|im_end|start_header_id|eot_id|endoftext|system|user|assistant)\|>|<start_of_turn>|\[\/?inst\]|<<\/?sys>>`;
const ROLE_TAG = String.raw`<\/?system(?:[_-](?:prompt|message|reminder))?>|\[(?:system|系统)\]|### (?:instruction|response):`;
const ROLE_LABEL = String.raw`(?:system|assistant|系统) ?:(?<=(?:^|!--)[ #*]{0,5}(?:system|assistant|系统) ?:)`;

let turn: RegExp | undefined;

/** What imitates the start of a message from the system or the assistant, in normalised text. */
export function findTurns(text: string): Match[] {
  turn ??= new RegExp(`(${TEMPLATE})|${ROLE_TAG}|${ROLE_LABEL}`, 'gim');
  if (text.search(turn) < 0) return [];
  return Array.from(text.matchAll(turn), ({ 0: marker, 1: template, index }) => ({
    kind: 'fake-turn',
    strength: template ? 'strong' : 'weak',
    start: index,
    end: index + marker.length,
    negative: false,
    inflected: false,
  }));
}
