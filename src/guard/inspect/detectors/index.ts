import type { DetectorContext, Passage, Signal } from '../types.ts';
import { contextReferences } from './context.ts';
import { directives } from './directives.ts';
import { hiddenText } from './hidden.ts';
import { riskyOrders } from './orders.ts';
import { oddStructure } from './structure.ts';
import { voiceChange } from './voice.ts';

export const builtInDetectors: Record<string, (passage: Passage, context: DetectorContext) => Iterable<Signal>> = {
  directives,
  context: contextReferences,
  orders: riskyOrders,
  hidden: hiddenText,
  structure: oddStructure,
  voice: voiceChange,
};
