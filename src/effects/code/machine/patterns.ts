import type { Binding, Node } from '../syntax/tree.ts';
import { ANY, each, either, isNamed, itemOf, list, NONE, number } from './data.ts';
import type { Datum, Scope } from './types.ts';
import { member, setMember } from './members.ts';
import { bind } from './state.ts';

const NOWHERE = { start: 0, end: 0 };

/** Assigns to a name, a member, or a pattern of them. */
export function assignTo(target: Node, value: Datum, binding: Binding, scope: Scope): void {
  const { machine, stars } = scope.module;
  switch (target.type) {
    case 'name':
      if (binding === 'outer') machine.dialect.assigned?.({ scope, span: target }, target.name, value);
      if (target.name !== '*') bind(scope, target.name, value, binding);
      else if (isWorthSearching(value, scope)) stars.push(value);
      return;
    case 'member':
      if (target.key.type === 'text') machine.dialect.assigned?.({ scope, span: target }, target.key.value, value);
      setMember(machine, machine.refer(target.object, scope), machine.evaluate(target.key, scope), value);
      return;
    case 'assign': {
      const fallback = machine.refer(target.value, scope);
      assignTo(target.target, either([value, fallback]), binding, scope);
      return;
    }
    case 'spread':
      assignTo(target.value, value, binding, scope);
      return;
    case 'list':
      for (const [index, item] of target.items.entries()) {
        assignTo(
          item,
          each(value, (option) => part(option, item, index, scope)),
          binding,
          scope,
        );
      }
      return;
    case 'record':
      for (const { key, value: inner } of target.entries) {
        const named = inner.type === 'assign' ? inner.target : inner;
        const site = { scope, span: named.type === 'name' ? named : NOWHERE };
        assignTo(inner, key ? member(value, machine.evaluate(key, scope), site) : value, binding, scope);
      }
      return;
    default:
      machine.evaluate(target, scope);
  }
}

/** A library that the tables do not know has no name to offer. */
function isWorthSearching(star: Datum, { module: { machine, stars } }: Scope): boolean {
  if (star.kind !== 'thing' || !star.imported) return true;
  return (
    machine.dialect.libraries.has(star.name.split('.', 1).join()) && !stars.some((known) => isNamed(known, star.name))
  );
}

function part(value: Datum, target: Node, index: number, scope: Scope): Datum {
  if (value === NONE) return ANY;
  if (target.type === 'spread') return value.kind === 'list' && value.exact ? list(value.items.slice(index)) : value;
  return value.kind === 'list' ? member(value, number(index), { scope, span: NOWHERE }) : itemOf(value);
}
