import { HOLE } from '../../vocabulary.ts';
import type { Node, NodeOf } from '../syntax/tree.ts';
import { either, itemOf, itemsOf, list, NONE, optionsOf, text, type Datum } from './data.ts';
import { assignTo } from './patterns.ts';
import { bind, branch, innerScope, lookUp, reportLimit, type Scope } from './state.ts';

/** A loop that is longer than this and has no effects decodes nothing, and is not worth unrolling. */
const SHORT_LOOP = 400;
const SUFFIX_TESTS = new Set(['endswith', 'endsWith']);

export function runLoop(node: NodeOf<'loop'>, scope: Scope): Datum {
  const { machine } = scope.module;
  const over = machine.evaluate(node.over, scope);
  const pass = (item: Datum): Datum => {
    assignTo(node.target, item, 'block', scope);
    return machine.evaluate(node.body, scope);
  };
  const items = machine.fuel > 0 ? itemsOf(over)?.slice() : undefined;
  machine.fuel -= items?.length ?? (over.kind === 'list' ? over.items.length : 0);
  if (!items?.length)
    return list([branch(machine, [true, false], (runs) => (runs ? pass(itemOf(over)) : NONE))], false);
  const { effects } = machine;
  const values = [];
  for (const [index, item] of items.entries()) {
    const idle = index > 0 && machine.effects === effects && node.end - node.start > SHORT_LOOP;
    if (idle || machine.fuel < 0) {
      if (machine.effects > effects) reportLimit({ scope, span: node });
      return list([...values, pass(either(items.slice(index)))], false);
    }
    values.push(pass(item));
  }
  return list(values);
}

export function runBranch({ arms }: NodeOf<'branch'>, scope: Scope): Datum {
  const { machine } = scope.module;
  return branch(machine, arms, (arm) => {
    const [test, body] = arm.type === 'block' && arm.body.length === 2 ? arm.body : [];
    const narrowed = test && body && narrowing(test, scope);
    if (!narrowed) return machine.refer(arm, scope);
    bind(scope, narrowed.name, narrowed.value, 'outer');
    const result = machine.evaluate(body, scope);
    if (lookUp(scope, narrowed.name) === narrowed.value) bind(scope, narrowed.name, narrowed.before, 'outer');
    return result;
  });
}

/**
 * What a test such as `name in NAMES` or `name.endswith('.pem')` says of a name that was unknown. This is how a
 * search of a folder comes to be about particular files. Only tests with no effects of their own are read.
 */
function narrowing(test: Node, scope: Scope): { name: string; value: Datum; before: Datum } | undefined {
  const clauses = test.type === 'chain' && test.operators[0] === '||' ? test.operands : [test];
  const found = clauses.map(comparison);
  const name = found[0]?.name;
  const before = name === undefined ? undefined : lookUp(scope, name);
  if (name === undefined || !before?.text.endsWith(HOLE) || !found.every((clause) => clause?.name === name))
    return undefined;
  const values = found.flatMap((clause) => {
    const other = clause ? scope.module.machine.evaluate(clause.other, innerScope(scope, 'block')) : NONE;
    const options = optionsOf(other.kind === 'list' ? itemOf(other) : other);
    return options.map((option) => text((clause?.suffix ? before.text : '') + option.text, before.from));
  });
  return { name, value: either(values), before };
}

function comparison(test: Node): { name: string; other: Node; suffix: boolean } | undefined {
  const about = (subject?: Node, other?: Node, suffix = false): ReturnType<typeof comparison> =>
    subject?.type === 'name' && other && isPlain(other) ? { name: subject.name, other, suffix } : undefined;
  if (test.type === 'chain' && test.operands.length === 2 && /^(?:in|===?)$/.test(test.operators[0] ?? '')) {
    return about(test.operands[0], test.operands[1]);
  }
  if (test.type !== 'call' || test.args.length !== 1 || test.callee.type !== 'member') return undefined;
  const { object, key } = test.callee;
  if (key.type !== 'text') return undefined;
  if (SUFFIX_TESTS.has(key.value)) return about(object, test.args[0]?.value, true);
  return key.value === 'includes' && object.type === 'list' ? about(test.args[0]?.value, object) : undefined;
}

function isPlain(node: Node): boolean {
  return (
    node.type === 'text' ||
    node.type === 'name' ||
    (node.type === 'list' && node.items.every(({ type }) => type === 'text'))
  );
}
