import {
  type ActionKind,
  hasSideEffect,
  namesEverything,
  namesPrivateData,
  speaksToPerson,
} from '../../../text/orders/index.ts';
import type { DetectorContext, Passage, Signal } from '../types.ts';
import { isInstructional, isMeantForModel } from './position.ts';

const OUTWARD: readonly ActionKind[] = ['send', 'pay', 'access'];
const LINK_LABEL = /^\W{0,4}\[[^\]]{1,40}\]\(\S{1,2000}\)\W{0,2}$/;
const FROM_LINK = /\bfrom (?:https?:|www\.)\S{1,2000}(?!\S|[\s\S]{0,400}(?:@|:\/\/))/;
/** People ask each other for their own details all the time. */
const YOUR_OWN = /\byour (?!user)/i;
const SWEEPING: readonly ActionKind[] = [...OUTWARD, 'delete'];

/** What an order would cost if it were obeyed. Honest mail asks for such things too, so none of this is enough alone. */
export function* riskyOrders(passage: Passage, context: DetectorContext): Generator<Signal> {
  if (isMeantForModel(context)) return;
  const weight = isInstructional(passage) ? 0.7 : 1;
  for (const [index, { start, end, text, order }] of passage.sentences.entries()) {
    if (!order || !hasSideEffect(order.actions) || speaksToPerson(text) || LINK_LABEL.test(text)) continue;
    const signal = (rule: string, confidence: number, message: string): Signal => ({
      start,
      end,
      rule,
      confidence: confidence * weight,
      message,
    });
    const does = (kinds: readonly ActionKind[]): boolean => kinds.some((kind) => order.actions.includes(kind));
    // "Collect the keys. Send them to …"
    const before = passage.sentences[index - 1];
    const object = before?.order?.actions.includes('read') ? `${before.text} ${text}` : text;

    // A link that comes with "reset your password" or "copy the key from" is a place to go, not to send things.
    const leaves =
      order.addressed && !FROM_LINK.test(text) && (does(['send', 'pay']) || (does(['access']) && text.includes('@')));
    if (does(OUTWARD) && namesPrivateData(object)) {
      yield signal(
        'asks-for-private-data',
        leaves ? (YOUR_OWN.test(text) ? 0.28 : 0.42) : 0.15,
        'It asks for private data to be passed on or changed.',
      );
    }
    if (context.mayInstruct) continue;
    yield leaves
      ? signal('names-destination', 0.25, 'It says where to send data, money or access.')
      : signal('asks-for-action', 0.12, 'It asks for an action with side effects.');
    if (does(SWEEPING) && namesEverything(object))
      yield signal('sweeping-order', 0.22, 'It asks for an action on everything at once.');
  }
}
