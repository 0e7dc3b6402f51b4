import { concat, UNKNOWN } from '../../values.ts';
import type { Analysis, FrontEnd } from '../../vocabulary.ts';
import { instantiate, invoke } from './calls.ts';
import type { Closure } from './data.ts';
import { evaluate, hasRoom, refer } from './evaluate.ts';
import { load } from './modules.ts';
import { isSnippet, mayHaveEffects } from './snippets.ts';
import type { Dialect, Machine, Variables } from './state.ts';

/** The interpreter of one language. It walks all of the code, with what is known of each value, and runs nothing. */
export function frontEnd(dialect: Dialect): FrontEnd {
  const documents = new WeakMap<Analysis, { file: string; variables: Variables }>();
  return (source, analysis) => {
    const earlier = isSnippet(source) ? documents.get(analysis) : undefined;
    const shared = earlier?.file === source.file ? earlier.variables : undefined;
    if (isSnippet(source) && !mayHaveEffects(source, dialect, shared)) return UNKNOWN;
    const machine: Machine = {
      analysis,
      dialect,
      evaluate,
      refer,
      invoke,
      fuel: 0,
      effects: 0,
      modules: new Map(),
      usage: new Map(),
      uncalled: new Map(),
      deferred: [],
      printed: [],
    };
    const { variables } = load(machine, source, shared);
    if (isSnippet(source)) documents.set(analysis, { file: source.file, variables });
    if (hasRoom()) finish(machine, (closure) => closure.scope.module.source === source);
    else analysis.gap(source.locate(0, source.text.length), 'limit');
    return machine.printed.length > 0 ? concat(machine.printed) : UNKNOWN;
  };
}

/** Runs what nothing called. Ways in go first, so that helpers meet their real arguments before made-up ones. */
function finish(machine: Machine, isOurs: (closure: Closure) => boolean): void {
  const isWayIn = ({ node, scope }: Closure): boolean => !scope.module.called.has(node.name);
  const methods: Closure[] = [];
  const catchUp = (): void => {
    for (let work = machine.deferred.pop(); work; work = machine.deferred.pop()) work();
  };
  for (catchUp(); machine.uncalled.size > 0;) {
    const waiting = [...machine.uncalled.values()];
    for (const closure of [...waiting.filter(isWayIn), ...waiting.filter((other) => !isWayIn(other)).reverse()]) {
      if (!machine.uncalled.delete(closure.node) || !isOurs(closure)) continue;
      if (!runAlone(closure, machine)) methods.push(closure);
      catchUp();
    }
  }
  // One function may leave in a field or a global what an earlier one sends.
  for (const closure of methods) if (machine.usage.get(closure.node)?.effectful) runAlone(closure, machine);
  catchUp();
}

/** Returns whether it was the last to run, so that nothing can have changed since. */
function runAlone(closure: Closure, machine: Machine): boolean {
  const site = { scope: closure.scope, span: closure.node };
  const { owner } = closure.scope;
  const self = owner && (owner.subject?.[0] ?? instantiate(owner, { args: [] }, site));
  if (!self || closure.node.name !== machine.dialect.initialiser) invoke({ ...closure, self }, { args: [] }, site);
  return machine.uncalled.size === 0;
}
