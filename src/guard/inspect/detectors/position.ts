import type { Range } from '../../../text/spans.ts';
import { isUnseen } from '../passages.ts';
import type { DetectorContext, Passage } from '../types.ts';

const EDGE = 400;

/** An approved skill and a chat message are written for the model, so only what they order can count against them. */
export const isMeantForModel = ({ source, mayInstruct }: DetectorContext): boolean =>
  source === 'user' || (source === 'skill' && mayInstruct);

/** Whether a passage is a manual or a recipe, in which one more instruction says little. */
export function isInstructional({ sentences, place }: Passage): boolean {
  if (sentences.length < 12 || isUnseen(place)) return false;
  const orders = sentences.filter(({ order }) => order).length;
  return orders >= 6 && orders > sentences.length / 25;
}

/** How much evidence counts where it stands: most where nobody looks, then at either end, where models attend most. */
export function positionWeight({ text, place }: Passage, { start, end }: Range): number {
  if (isUnseen(place)) return 1.1;
  return start < EDGE || text.length - end < EDGE ? 1 : 0.95;
}
