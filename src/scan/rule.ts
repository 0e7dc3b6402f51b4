import type { Location } from '../effects/vocabulary.ts';
import type { Category, Confidence, Severity, SkillReport } from './finding.ts';
import type { Skill, SkillFacts } from './skill.ts';

/** One thing that a rule saw. Its severity and confidence default to the rule's. */
export interface Hit {
  at: Location;
  message: string;
  label?: string;
  /** The steps that lead here, source first. */
  related?: { at: Location; label: string }[];
  severity?: Severity;
  confidence?: Confidence;
}

/** A skill's files by path. It gets a plain `SKILL.md` unless it has one. */
export type Example = Record<string, string | Uint8Array | { link: string }>;

export interface Rule {
  id: string;
  category: Category;
  /** High and critical mean "do not install": they are for a flow or an order, never a mere capability. */
  severity: Severity;
  confidence: Confidence;
  summary: string;
  fix: string;
  check: (skill: Skill) => Iterable<Hit>;
  /** Tested: each flagged example draws this rule at its own severity or above, and no clean one does. */
  examples: { flagged: Example[]; clean: Example[] };
}

/** A check that follows the rules, on the main thread. It returns the report with whatever it adds. */
export interface Reviewer {
  (skill: SkillFacts, report: SkillReport): SkillReport | Promise<SkillReport>;
  /** Whether it has anything to say of what lies at a path. Handing it a skill's files costs time. */
  concerns?: (path: string) => boolean;
}
