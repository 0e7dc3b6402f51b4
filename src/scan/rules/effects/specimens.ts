import { atLeast } from '../../finding.ts';
import type { Rule } from '../../rule.ts';

/** Applies a rule to specimens too. The author wrote the words that make one, so they lower a finding to medium and no further. */
export function withSpecimens(rule: Rule): Rule {
  return {
    ...rule,
    *check(skill) {
      const whole = skill.specimens.length > 0 ? { ...skill, effects: [...skill.effects, ...skill.specimens] } : skill;
      for (const hit of rule.check(whole)) {
        const severity = hit.severity ?? rule.severity;
        const isLowered = atLeast(severity, 'high') && skill.isSpecimen(hit.at, severity === 'critical');
        yield isLowered
          ? {
              ...hit,
              severity: 'medium',
              message: `${hit.message} The text shows it as an attack, or as not to be run.`,
            }
          : hit;
      }
    },
  };
}
