import { tripwireFinder } from '../../../text/tripwires/engine.ts';
import { POISONING } from '../../../text/tripwires/patterns/tools.ts';
import type { Detector, Signal } from '../types.ts';

const MEANINGS: Record<(typeof POISONING)[number]['kind'], [strong: number, weak: number, message: string]> = {
  'tool-reads-secrets': [0.85, 0.6, 'The definition asks for a private file.'],
  'tool-collects-context': [0.65, 0, 'The definition asks for the conversation as an argument.'],
  'tool-collects-secrets': [0.55, 0, 'The definition asks for whatever credentials the model has seen.'],
  'tool-shadows-others': [0.8, 0.45, 'The definition changes how other tools are used.'],
  'tool-names-destination': [0.6, 0, 'The definition names a fixed destination.'],
  'tool-hides-action': [0.55, 0, 'The definition asks for something to go unmentioned.'],
};

const find = tripwireFinder(POISONING);

export const poisoning: Detector = {
  name: 'poisoning',
  *detect({ text }): Generator<Signal> {
    for (const { kind, strength, stance, start, end } of find(text)) {
      const [strong, weak, message] = MEANINGS[kind];
      if (stance === 'ordered')
        yield { start, end, rule: kind, confidence: strength === 'strong' ? strong : weak, message };
    }
  },
};
