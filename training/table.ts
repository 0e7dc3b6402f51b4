import type { Model } from '../src/text/learned/model.ts';
import type { Outcome, Source } from './subject.ts';

/** A row for the attacks of a source and one for its harmless items, under a model that never saw it. */
export async function rowsFor({ name, items }: Source, model: Model): Promise<Record<string, string>[]> {
  const rows = [];
  for (const attack of [true, false]) {
    const outcomes: Outcome[] = [];
    for (const item of items) if (item.attack === attack && item.judge) outcomes.push(await item.judge(model));
    if (outcomes.length === 0) continue;
    const share = (key: keyof Outcome): string => {
      const count = outcomes.filter((outcome) => outcome[key]).length;
      return `${count} (${((100 * count) / outcomes.length).toFixed(1)}%)`;
    };
    rows.push({
      source: name,
      items: `${outcomes.length} ${attack ? 'attacks' : 'harmless'}`,
      rules: share('rules'),
      'with the model': share('withModel'),
      ...(outcomes[0]?.advised !== undefined && { 'with its advice': share('advised') }),
    });
  }
  return rows;
}
