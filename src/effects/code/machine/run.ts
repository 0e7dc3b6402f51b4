import { concat, UNKNOWN } from '../../values.ts';
import type { Analysis, FrontEnd } from '../../vocabulary.ts';
import { instantiate, invoke } from './calls.ts';
import { closure } from './data.ts';
import type { Closure, Dialect, Machine, Module, Variables } from './types.ts';
import { evaluate, hasRoom, refer } from './evaluate.ts';
import { load } from './modules.ts';
import { withoutRepeats } from './repeats.ts';
import { isSnippet, mayHaveEffects } from './snippets.ts';

/** The interpreter of one language. It walks all of the code, with what is known of each value, and runs nothing. */
export function frontEnd(dialect: Dialect): FrontEnd {
  const documents = new WeakMap<Analysis, { file: string; variables: Variables }>();
  const packages = new WeakMap<Analysis, Machine>();
  return (source, analysis) => {
    const earlier = isSnippet(source) ? documents.get(analysis) : undefined;
    const shared = earlier?.file === source.file ? earlier.variables : undefined;
    if (isSnippet(source) && !mayHaveEffects(source, dialect, shared)) return UNKNOWN;
    // A package's files share one machine, so that each is loaded once however many others import it.
    const isPackaged = analysis.sibling(source.file) === source;
    const machine = (isPackaged ? packages.get(analysis) : undefined) ?? createMachine(analysis, dialect);
    if (isPackaged) packages.set(analysis, machine);
    const { variables, module } = machine.modules.get(source) ?? load(machine, source, shared);
    if (isSnippet(source)) documents.set(analysis, { file: source.file, variables });
    if (hasRoom()) finish(module);
    else analysis.gap(source.locate(0, source.text.length), 'limit');
    const printed = machine.printed.splice(0);
    machine.input = undefined;
    return printed.length > 0 ? concat(printed) : UNKNOWN;
  };
}

function createMachine(analysis: Analysis, dialect: Dialect): Machine {
  const { analysis: lean, tainted } = withoutRepeats(analysis);
  return {
    analysis: lean,
    tainted,
    dialect,
    evaluate,
    refer,
    invoke,
    fuel: 0,
    effects: 0,
    modules: new Map(),
    usage: new Map(),
    deferred: [],
    printed: [],
    trail: undefined,
    calls: undefined,
    input: undefined,
  };
}

/** Runs what nothing called. Ways in go first, so that helpers meet their real arguments before made-up ones. */
function finish({ machine, uncalled, called }: Module): void {
  const isWayIn = ({ node }: Closure): boolean => !called.has(node.name);
  const done: Closure[] = [];
  const catchUp = (): void => {
    for (let work = machine.deferred.pop(); work; work = machine.deferred.pop()) work();
  };
  catchUp();
  while (uncalled.size > 0) {
    const waiting = [...uncalled.values()];
    for (const one of [...waiting.filter(isWayIn), ...waiting.filter((other) => !isWayIn(other)).reverse()]) {
      if (!uncalled.delete(one.node)) continue;
      runAlone(one, machine);
      done.push(one);
      catchUp();
    }
  }
  // One function may leave in a field or a global what an earlier one sends.
  for (const one of done.slice(0, -1)) if (machine.usage.get(one.node)?.effectful) runAlone(one, machine);
  catchUp();
}

function runAlone({ node, scope }: Closure, machine: Machine): void {
  const site = { scope, span: node };
  const { owner } = scope;
  const self = owner && (owner.subject?.[0] ?? instantiate(owner, { args: [] }, site));
  if (!self || node.name !== machine.dialect.initialiser) invoke(closure(node, scope, self), { args: [] }, site);
}
