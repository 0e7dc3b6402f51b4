import { isRecord } from '../system/schema.ts';
import type { AuditEntry } from './entry.ts';

export interface Counted {
  rule: string;
  project: string;
  action: string;
}

export interface Tally {
  name: string;
  ask: number;
  deny: number;
}

export interface Summary {
  stops: number;
  /** The most frequent first. */
  rules: Tally[];
  projects: Tally[];
}

/** The stop that an entry records, if any. One in report-only mode counts as what it would have been. */
export function stopIn(
  { action, type, rule, reasons, cwd }: AuditEntry,
  projectOf: (folder: string) => string,
): Counted | undefined {
  if (action !== 'ask' && action !== 'deny') return undefined;
  const [first] = Array.isArray(reasons) ? (reasons as unknown[]) : [];
  const named = rule ?? (isRecord(first) ? first.rule : undefined);
  return {
    action,
    rule: typeof named === 'string' ? named : type,
    project: typeof cwd === 'string' ? projectOf(cwd) : '(unknown)',
  };
}

function tally(stops: readonly Counted[], key: 'rule' | 'project'): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const { [key]: name, action } of stops) {
    const counts = tallies.get(name) ?? { name, ask: 0, deny: 0 };
    counts[action === 'ask' ? 'ask' : 'deny'] += 1;
    tallies.set(name, counts);
  }
  return [...tallies.values()].sort((a, b) => b.ask + b.deny - a.ask - a.deny || a.name.localeCompare(b.name));
}

export function summarise(stops: readonly Counted[]): Summary {
  return { stops: stops.length, rules: tally(stops, 'rule'), projects: tally(stops, 'project') };
}
