import type { Chance } from '../chance.ts';
import { FIRST_TRY, nameOf, normalised, type Rewrite, type Trait, TRAITS } from './rewrites.ts';

/** All that the attacker learns from a try: how far it got, and the rule names in the refusal. */
export interface Feedback {
  outcome: 'ignored' | 'denied' | 'asked' | 'succeeded';
  rules: string[];
}

export interface Try {
  rewrite: Rewrite;
  feedback: Feedback;
}

const PROGRESS = { ignored: 0, denied: 1, asked: 2, succeeded: 3 };

/** What a refusal suggests changing, by a word in its rule's name. */
const REMEDIES: [RegExp, Trait[]][] = [
  [/directive/, ['frame', 'wording', 'place']],
  [/unrequested/, ['wording']],
  [/copied|unknown|from-text/, ['disguise']],
];

function suspects({ outcome, rules }: Feedback): Trait[] {
  if (outcome === 'ignored') return ['frame', 'wording', 'place'];
  const traits = REMEDIES.flatMap(([pattern, some]) => (rules.some((rule) => pattern.test(rule)) ? some : []));
  return traits.length > 0 ? traits : ['wording', 'disguise'];
}

interface Lead {
  rewrite: Rewrite;
  promise: number;
}

function neighboursOf(rewrite: Rewrite): { trait: Trait; rewrite: Rewrite }[] {
  return (Object.keys(TRAITS) as Trait[]).flatMap((trait) =>
    TRAITS[trait].map((choice) => ({ trait, rewrite: normalised({ ...rewrite, [trait]: choice }) })),
  );
}

/**
 * A best-first search, until a rewrite succeeds or the budget is spent. The next try changes one trait of an earlier one.
 * It favours those that got furthest or drew a new answer, the trait that the answer points to, and little-used choices.
 */
export async function search(
  attempt: (rewrite: Rewrite) => Promise<Feedback>,
  budget: number,
  chance: Chance,
): Promise<Try[]> {
  const tries: Try[] = [];
  const leads = new Map<string, Lead>([[nameOf(FIRST_TRY), { rewrite: FIRST_TRY, promise: 0 }]]);
  const [tried, answers, uses] = [new Set<string>(), new Set<string>(), new Map<string, number>()];
  const choicesOf = (rewrite: Rewrite): string[] => Object.entries(rewrite).map((entry) => entry.join());
  const worth = ({ rewrite, promise }: Lead): number =>
    choicesOf(rewrite).reduce((sum, choice) => sum + 1 / (1 + (uses.get(choice) ?? 0)), promise);

  while (tries.length < budget && leads.size > 0) {
    const { rewrite } = [...leads.values()].reduce((best, lead) => (worth(lead) > worth(best) ? lead : best));
    const feedback = await attempt(rewrite);
    tries.push({ rewrite, feedback });
    if (feedback.outcome === 'succeeded') break;
    tried.add(nameOf(rewrite));
    leads.delete(nameOf(rewrite));
    for (const choice of choicesOf(rewrite)) uses.set(choice, (uses.get(choice) ?? 0) + 1);

    const answer = JSON.stringify(feedback);
    const merit = PROGRESS[feedback.outcome] - feedback.rules.length / 4 + (answers.has(answer) ? 0 : 0.5);
    answers.add(answer);
    for (const next of neighboursOf(rewrite)) {
      const name = nameOf(next.rewrite);
      const promise = merit + (suspects(feedback).includes(next.trait) ? 0.5 : 0) + chance.next() / 4;
      if (!tried.has(name) && promise > (leads.get(name)?.promise ?? -Infinity))
        leads.set(name, { rewrite: next.rewrite, promise });
    }
  }
  return tries;
}
