import type { Action, Ruling } from '../../policy/decision.ts';
import type { Policy } from '../../policy/schema.ts';
import type { CommandRule } from './rules.ts';

export function ruling(action: Action, rule: CommandRule, message: string): Ruling {
  return { action, rule, message };
}

const MAX_REASONS_PER_RULE = 5;

/** Lifts the rules that the user has turned off, and drops repeats. */
export function applyPolicy(rulings: readonly Ruling[], { commands }: Policy): Ruling[] {
  const strictestFirst = [
    ...rulings.filter(({ action }) => action === 'deny'),
    ...rulings.filter(({ action }) => action === 'ask'),
    ...rulings,
  ];
  const counts = new Map<string, number>();
  return [...new Map(strictestFirst.map((found) => [found.message, found])).values()].flatMap((found) => {
    const count = (counts.get(found.rule) ?? 0) + 1;
    counts.set(found.rule, count);
    if (count > MAX_REASONS_PER_RULE) return [];
    const lifted = commands.allowRules.some((rule) => rule === found.rule);
    return [lifted ? { ...found, action: 'allow', message: `${found.message} The policy allows that.` } : found];
  });
}
