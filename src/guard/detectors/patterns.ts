import type { ResultRule } from '../../policy/sections/inspection.ts';
import { compileChecked } from '../../scan/compile-pattern.ts';
import type { Detector } from '../inspect/types.ts';

const CONFIDENCE = { low: 0.4, medium: 0.65, high: 0.95 };
const MOST_MATCHES_IN_A_PASSAGE = 1000;

/** The detector for `inspection.rules`. It throws if a pattern is not valid, or disagrees with its examples. */
export function patternDetector(rules: readonly ResultRule[]): Detector {
  const compiled = rules.map((rule) => ({ rule, pattern: compileChecked(rule, "the policy's inspection.rules") }));
  return {
    name: 'patterns',
    *detect({ text }) {
      for (const { rule, pattern } of compiled) {
        const { id, message, confidence } = rule;
        const matcher = pattern.matcher(text);
        for (let count = 0; count < MOST_MATCHES_IN_A_PASSAGE && matcher.find(); count++) {
          yield { start: matcher.start(), end: matcher.end(), rule: id, confidence: CONFIDENCE[confidence], message };
        }
      }
    },
  };
}
