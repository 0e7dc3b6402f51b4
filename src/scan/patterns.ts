import picomatch from 'picomatch';
import type { RE2JS } from 're2js';
import type { PatternRule } from '../policy/sections/scan.ts';
import { messageOf, UsageError } from '../system/errors.ts';
import { AITECH, type Category } from './finding.ts';
import type { Rule } from './rule.ts';

const MOST_MATCHES_IN_A_FILE = 1000;

/** Turns users' patterns into rules, and checks each against its own examples. */
export async function compilePatterns(
  patterns: readonly PatternRule[],
  builtIn: readonly Rule[],
  place = "the policy's scan.rules",
): Promise<Rule[]> {
  if (patterns.length === 0) return [];
  const { compileChecked } = await import('./compile-pattern.ts');
  const taken = new Set(builtIn.map(({ id }) => id));
  return patterns.map((rule) => {
    const pattern = compileChecked(rule, place);
    try {
      if (taken.has(rule.id)) throw new Error('another rule has that id. Choose a new one');
      taken.add(rule.id);
      return toRule(rule, pattern);
    } catch (error) {
      throw new UsageError(`Rule ${rule.id} in ${place}: ${messageOf(error)}.`, { cause: error });
    }
  });
}

function toRule(
  { id, category, severity, confidence, message, fix, files, examples }: PatternRule,
  pattern: RE2JS,
): Rule {
  if (!isCategory(category))
    throw new Error(`${category} is no category. Use one of ${Object.keys(AITECH).join(', ')}`);
  const globs = files.map(pathMatcher);
  const asSkills = (texts: string[]): Rule['examples']['clean'] => texts.map((text) => ({ 'example.txt': text }));
  return {
    ...{ id, category, severity, confidence, fix },
    summary: message,
    examples: { flagged: asSkills(examples.flagged), clean: asSkills(examples.clean) },
    *check(skill) {
      for (const { path, text } of skill.files) {
        if (text === undefined || (globs.length > 0 && !globs.some((isMatch) => isMatch(path)))) continue;
        const matcher = pattern.matcher(text);
        for (let count = 0; count < MOST_MATCHES_IN_A_FILE && matcher.find(); count++) {
          yield { at: { file: path, start: matcher.start(), end: matcher.end() }, message };
        }
      }
    },
  };
}

function isCategory(name: string): name is Category {
  return Object.hasOwn(AITECH, name);
}

/** As in `.gitignore`, a glob with no slash matches at any depth, and a folder stands for all that is in it. */
export function pathMatcher(glob: string): (path: string) => boolean {
  const trimmed = glob.replace(/^\.?\/|\/$/g, '');
  const whole = glob.replace(/\/$/, '').includes('/') ? trimmed : `**/${trimmed}`;
  return picomatch([whole, `${whole}/**`], { dot: true });
}
