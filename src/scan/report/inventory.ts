import type { AgentInventory, SkillReport } from '../finding.ts';
import { whereIs } from './outline.ts';
import { factsOf, nounOf } from './wording.ts';

interface Row {
  noun: string;
  scope: string;
  where: string;
  verdict: SkillReport['verdict'];
  facts: ReturnType<typeof factsOf>;
}

/** An inventory as people read it. What several agents load has its facts under the first alone. */
export function inventoryRows(
  inventory: readonly AgentInventory[],
  skills: readonly SkillReport[],
): { agent: string; rows: Row[] }[] {
  const untold = new Map(skills.map((skill) => [whereIs(skill), factsOf(skill)]));
  return inventory.map(({ agent, items }) => ({
    agent,
    rows: items.map((item) => {
      const where = whereIs(item);
      const facts = untold.get(where) ?? [];
      untold.delete(where);
      return { noun: nounOf(item.kind), scope: item.scope, where, verdict: item.verdict, facts };
    }),
  }));
}
