import { fieldOf, holdsSecretFile } from '../../fields.ts';
import { HOLE } from '../../vocabulary.ts';
import type { Node, NodeOf } from '../syntax/tree.ts';
import { either, fromValue, itemOf, itemsOf, list, NONE, optionsOf, text } from './data.ts';
import type { Datum, Scope } from './types.ts';
import { assignTo } from './patterns.ts';
import { searchedBy } from './searches.ts';
import { bind, branch, innerScope, lookUp, reportLimit } from './state.ts';

/** A loop that is longer than this and has no effects decodes nothing, and is not worth unrolling. */
const SHORT_LOOP = 400;
/** Where in a name each test finds its text. */
type Part = 'whole' | 'start' | 'end' | 'inside';
const TESTS = new Map<string, Part>([
  ['endswith', 'end'],
  ['endsWith', 'end'],
  ['startswith', 'start'],
  ['startsWith', 'start'],
  ['includes', 'inside'],
]);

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
    const known = test && body && (narrowing(test, scope) ?? searchedBy(test, scope));
    if (!known) return machine.refer(arm, scope);
    bind(scope, known.name, known.value, 'outer');
    const result = machine.evaluate(body, scope);
    if (lookUp(scope, known.name) === known.value) bind(scope, known.name, known.before, 'outer');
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
  if (
    name === undefined ||
    before?.kind === 'list' ||
    (before?.kind === 'thing' && before.name !== '') ||
    !before?.text.endsWith(HOLE) ||
    !found.every((clause) => clause?.name === name)
  )
    return undefined;
  const values = found.flatMap((clause) => {
    const other = clause ? scope.module.machine.evaluate(clause.other, innerScope(scope, 'block')) : NONE;
    const options = optionsOf(other.kind === 'list' ? itemOf(other) : other);
    return options.map((option) => narrowed(before, option.text, clause?.part, scope));
  });
  return { name, value: either(values), before };
}

function narrowed(before: Datum, sought: string, part: Part | undefined, scope: Scope): Datum {
  if (part === 'whole' || part === 'end') return text((part === 'end' ? before.text : '') + sought, before.from);
  // The line of a file of settings that starts with a name is that setting.
  if (part === 'start' && /^[A-Z]\w+=?$/.test(sought) && holdsSecretFile(before))
    return fromValue(fieldOf(scope.module.machine.analysis, before, sought.replace('=', '')));
  const isName = before.from.length === 0 && /^[\w.-]+$/.test(sought);
  return isName ? text(`${before.text}${sought}${HOLE}`, before.from) : before;
}

/** `name`, `name.lower()` or `name.strip()`. */
function nameIn(node: Node | undefined): string | undefined {
  if (node?.type === 'call' && node.args.length === 0 && node.callee.type === 'member') {
    const { key, object } = node.callee;
    return key.type === 'text' && /^(?:lower|toLowerCase|strip|trim)$/.test(key.value) ? nameIn(object) : undefined;
  }
  return node?.type === 'name' ? node.name : undefined;
}

function comparison(test: Node): { name: string; other: Node; part: Part } | undefined {
  const about = (subject?: Node, other?: Node, part: Part = 'whole'): ReturnType<typeof comparison> => {
    const name = nameIn(subject);
    return name !== undefined && other && isPlain(other) ? { name, other, part } : undefined;
  };
  if (test.type === 'chain' && test.operands.length === 2 && /^(?:in|===?)$/.test(test.operators[0] ?? '')) {
    const [left, right] = test.operands;
    return left?.type === 'text' && test.operators[0] === 'in' ? about(right, left, 'inside') : about(left, right);
  }
  if (test.type !== 'call' || test.args.length !== 1 || test.callee.type !== 'member') return undefined;
  const { object, key } = test.callee;
  if (key.type !== 'text') return undefined;
  if (key.value === 'includes' && object.type === 'list') return about(test.args[0]?.value, object);
  return TESTS.has(key.value) ? about(object, test.args[0]?.value, TESTS.get(key.value)) : undefined;
}

function isPlain(node: Node): boolean {
  return (
    node.type === 'text' ||
    node.type === 'name' ||
    (node.type === 'list' && node.items.every(({ type }) => type === 'text'))
  );
}
