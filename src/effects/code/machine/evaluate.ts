import type { Node, NodeOf, Routine } from '../syntax/tree.ts';
import { evaluateArguments, invoke, spread } from './calls.ts';
import { runBranch, runLoop } from './control.ts';
import { ANY, closure, joined, list, NONE, number, text, thing } from './data.ts';
import type { Closure, Datum, Scope } from './types.ts';
import { asValue } from './environment.ts';
import { runForever } from './exhaustion.ts';
import { copyFields, member, setMember } from './members.ts';
import { importModule, unbound } from './modules.ts';
import { operate } from './operators.ts';
import { assignTo } from './patterns.ts';
import { innerScope, lookUp } from './state.ts';

const MAX_DEPTH = 500;
/** Shared by every machine, since one runs inside another when code evaluates code. */
let depth = 0;

export function evaluate(node: Node, scope: Scope): Datum {
  const datum = refer(node, scope);
  return datum.kind === 'thing' && 'start' in node ? asValue(datum, { scope, span: node }) : datum;
}

/** Evaluates a node for what it refers to, without reading that. */
export function refer(node: Node, scope: Scope): Datum {
  const { machine } = scope.module;
  machine.fuel--;
  if (depth >= MAX_DEPTH) {
    machine.deferred.push(() => evaluate(node, scope));
    return ANY;
  }
  depth++;
  try {
    return step(node, scope);
  } finally {
    depth--;
  }
}

/** Whether there is room on the stack to take up deferred work. */
export function hasRoom(): boolean {
  return depth < MAX_DEPTH / 2;
}

function step(node: Node, scope: Scope): Datum {
  switch (node.type) {
    case 'nothing':
      return NONE;
    case 'text':
      return text(node.value);
    case 'number':
      return number(node.value);
    case 'name':
      return lookUp(scope, node.name) ?? unbound(node.name, { scope, span: node });
    case 'member':
      return member(refer(node.object, scope), evaluate(node.key, scope), { scope, span: node });
    case 'call':
      return invoke(refer(node.callee, scope), evaluateArguments(node.args, scope), { scope, span: node });
    case 'import':
      return importModule(node.module, node.member, { scope, span: node });
    case 'list':
      return makeList(node.items, scope);
    case 'record':
      return makeRecord(node, scope);
    case 'spread':
      return evaluate(node.value, scope);
    case 'template':
      return joined(node.parts.map((part) => evaluate(part, scope)));
    case 'chain': {
      const tests = node.operators[0] === 'in' || node.operators[0] === 'not';
      const operands = node.operands.map((operand) => (tests ? refer : evaluate)(operand, scope));
      return operate(scope.module.machine, node.operators, operands);
    }
    case 'assign': {
      const value = refer(node.value, scope);
      assignTo(
        node.target,
        node.target.type === 'member' ? asValue(value, { scope, span: node.target }) : value,
        node.binding,
        scope,
      );
      return value;
    }
    case 'block': {
      const inner = node.scoped ? innerScope(scope, 'block') : scope;
      let last: Datum = NONE;
      for (const statement of node.body) last = refer(statement, inner);
      return last;
    }
    case 'branch':
      return runBranch(node, scope);
    case 'loop':
      return runLoop(node, scope);
    case 'forever':
      return runForever(node, scope);
    case 'return':
      (node.yields ? scope.yields : scope.returns).push(refer(node.value, scope));
      return NONE;
    case 'class':
      return makeClass(node, scope);
    case 'function':
      return makeClosure(node, scope);
  }
}

function makeList(nodes: readonly Node[], scope: Scope): Datum {
  const items: Datum[] = [];
  for (const node of nodes) {
    const value = evaluate(node, scope);
    if (node.type !== 'spread') items.push(value);
    else
      for (const item of value.kind === 'text' && value.text.length > 1
        ? Array.from(value.text, (char) => text(char, value.from))
        : spread(value, scope))
        items.push(item);
  }
  return list(items);
}

function makeRecord({ entries }: NodeOf<'record'>, scope: Scope): Datum {
  const { machine } = scope.module;
  const record = thing('record');
  const { trail } = machine;
  for (const { key, value } of entries) {
    const name = key && evaluate(key, scope);
    const item = evaluate(value, scope);
    // A new object had no earlier state for a branch to go back to.
    machine.trail = undefined;
    if (name) setMember(machine, record, name, item);
    else copyFields(machine, record, item);
    machine.trail = trail;
  }
  return record;
}

function makeClass({ bases, body }: NodeOf<'class'>, scope: Scope): Datum {
  const type = thing('class');
  type.parents = bases.map((base) => evaluate(base, scope));
  const around = innerScope(scope, 'block');
  around.owner = type;
  around.variables.set('this', type);
  const inside = innerScope(around, 'class');
  type.fields = inside.variables;
  for (const statement of body) evaluate(statement, inside);
  return type;
}

function makeClosure(node: Routine, scope: Scope): Closure {
  const { machine, uncalled } = scope.module;
  // A method does not see its class's other members as variables.
  const around = scope.kind === 'class' ? (scope.parent ?? scope) : scope;
  const made = closure(node, around);
  if (!machine.usage.has(node)) uncalled.set(node, made);
  return made;
}
