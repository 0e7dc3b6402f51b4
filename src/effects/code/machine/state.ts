import type { Analysis, Location } from '../../vocabulary.ts';
import type { Binding } from '../syntax/tree.ts';
import { either, NONE } from './data.ts';
import type { Datum, Machine, Scope, Site, Variables } from './types.ts';

export function innerScope(parent: Scope, kind: Scope['kind']): Scope {
  const { module, owner } = parent;
  const { returns, yields } = kind === 'function' ? { returns: [], yields: [] } : parent;
  return { kind, variables: new Map(), parent, module, returns, yields, owner };
}

export function lookUp(scope: Scope, name: string): Datum | undefined {
  for (let level: Scope | undefined = scope; level; level = level.parent) {
    const found = level.variables.get(name);
    if (found) return found;
  }
  return undefined;
}

export function bind(scope: Scope, name: string, value: Datum, binding: Binding): void {
  let level = scope;
  while (
    level.parent &&
    (binding === 'outer' ? !level.variables.has(name) : binding === 'function' && level.kind === 'block')
  ) {
    level = level.parent;
  }
  store(scope.module.machine, level.variables, name, value);
}

export function store({ trail }: Machine, variables: Variables, name: string, value: Datum): void {
  if (trail) {
    const earlier = trail.get(variables) ?? new Map<string, Datum | undefined>();
    if (!earlier.has(name)) trail.set(variables, earlier.set(name, variables.get(name)));
  }
  variables.set(name, value);
}

/** Runs each arm from the same state, and leaves each variable holding whatever any arm left in it. */
export function branch<Arm>(machine: Machine, arms: readonly Arm[], run: (arm: Arm) => Datum): Datum {
  const outer = machine.trail;
  // Most arms change no variable. They share one trail, and leave no outcomes.
  let outcomes: Map<Variables, Map<string, Datum[]>> | undefined;
  let trail: NonNullable<Machine['trail']> = new Map();
  const values: Datum[] = [];
  for (const arm of arms) {
    if (trail.size > 0) trail = new Map();
    machine.trail = trail;
    values.push(run(arm));
    if (trail.size === 0) continue;
    outcomes ??= new Map();
    for (const [variables, earlier] of trail) {
      const changes = outcomes.get(variables) ?? new Map<string, Datum[]>();
      outcomes.set(variables, changes);
      for (const [name, before] of earlier) {
        const after = changes.get(name) ?? [];
        after.push(variables.get(name) ?? NONE);
        changes.set(name, after);
        // What an arm creates stays, since a function that it defines or returns may still need it.
        if (before) variables.set(name, before);
      }
    }
  }
  machine.trail = outer;
  if (!outcomes) return either(values);
  for (const [variables, changes] of outcomes) {
    for (const [name, after] of changes) {
      if (after.length < arms.length) after.unshift(variables.get(name) ?? NONE);
      store(machine, variables, name, either(after));
    }
  }
  return either(values);
}

export function machineOf(site: Site): Machine {
  return site.scope.module.machine;
}

/** The analysis and the place, for reporting an effect. */
export function reporter(site: Site): { analysis: Analysis; at: Location } {
  const { machine, source } = site.scope.module;
  machine.effects++;
  return { analysis: machine.analysis, at: source.locate(site.span.start, site.span.end) };
}

export function reportLimit(site: Site): void {
  const { analysis, at } = reporter(site);
  analysis.gap(at, 'limit');
}
