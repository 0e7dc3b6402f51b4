import { HOLE } from '../../vocabulary.ts';
import type { Entry, Node } from '../syntax/tree.ts';
import { abridged, absorb, blend, each, either, itemOf, list, NONE, optionsOf, text, thing } from './data.ts';
import type { Arguments, Behaviour, Call, Closure, Datum, Scope, Site, Thing, Usage } from './types.ts';
import { copyFields, field, setMember } from './members.ts';
import { assignTo } from './patterns.ts';
import { noteReturned, shortcut, signatureOf } from './reuse.ts';
import { innerScope, machineOf, reportLimit } from './state.ts';

/** Text costs one step for this many characters, and with no fuel left, text longer than `LONG` is unknown. */
const CHARACTERS_PER_STEP = 32;
const LONG = 2000;
const MAX_SPREAD = 100_000;

export function evaluateArguments(entries: readonly Entry[], scope: Scope): Arguments {
  const { machine } = scope.module;
  const given: Arguments = { args: [], named: undefined };
  for (const { key, value: node } of entries) {
    const value = machine.evaluate(node, scope);
    if (key?.type === 'text') (given.named ??= new Map()).set(key.value, value);
    else if (node.type !== 'spread') given.args.push(value);
    else if (!node.keyed) given.args = given.args.concat(spread(value, scope));
    else {
      const record = thing('record');
      copyFields(machine, record, value);
      given.named = new Map([...(given.named ?? []), ...(record.fields ?? []), [HOLE, text(HOLE, record.own)]]);
    }
  }
  return given;
}

/** The values that `...value` stands for. */
export function spread(value: Datum, { module: { machine } }: Scope): Datum[] {
  if (value.kind !== 'list') return [itemOf(value)];
  if (machine.fuel < 0 || value.items.length > MAX_SPREAD) return [abridged(value)];
  machine.fuel -= value.items.length;
  return value.exact ? value.items : [itemOf(value)];
}

export function allArguments({ args, named }: Arguments): Datum[] {
  return named ? [...args, ...named.values()] : args;
}

export function invoke(callee: Datum, given: Arguments, site: Site): Datum {
  if (callee.kind === 'either') return each(callee, (option) => invoke(option, given, site));
  if (callee.kind === 'function') return callFunction(callee, given, site);
  const machine = machineOf(site);
  const { functions, otherwise, initialiser } = machine.dialect;
  const { scope, span } = site;
  const { args, named } = given;
  if (callee.kind !== 'thing') return otherwise({ scope, span, name: '', receiver: callee, args, named });
  if (callee.name === 'class') return instantiate(callee, given, site);
  if (callee.name === 'super') {
    const inherited = machine.dialect.exports ? field(callee, initialiser, site) : undefined;
    if (inherited) invoke(inherited, given, site);
    return callee;
  }
  const called = callee.name === 'instance' ? field(callee, '__call__', site) : undefined;
  if (called) return invoke(called, given, site);
  const affordable = (datum: Datum): Datum => {
    const size = datum.kind === 'list' ? datum.items.length * CHARACTERS_PER_STEP : datum.text.length;
    machine.fuel -= size / CHARACTERS_PER_STEP;
    if (size <= LONG || machine.fuel > 0) return datum;
    reportLimit(site);
    return blend([datum]);
  };
  const method = `.${callee.key ?? ''}`;
  const behaviour = functions.get(callee.name) ?? functions.get(method) ?? otherwise;
  machine.calls?.add(callee.name || method);
  const owner = callee.owner ?? callee;
  // Library calls that only call each other this deep are going round in a circle.
  if (nesting >= MAX_NESTING && !args.some((datum) => datum.kind === 'function')) return blend(args);
  return nested(behaviour, {
    scope,
    span,
    name: callee.name || method,
    key: callee.key,
    receiver: owner.kind === 'list' && GROWS.has(method) ? owner : affordable(owner),
    args: args.map(affordable),
    named,
  });
}

const MAX_NESTING = 150;
let nesting = 0;

function nested(behaviour: Behaviour, call: Call): Datum {
  nesting += 1;
  try {
    return behaviour(call);
  } finally {
    nesting -= 1;
  }
}

/** These take the same time however long the list is. */
const GROWS = new Set(['.append', '.push', '.add']);

export function instantiate(type: Thing, given: Arguments, site: Site): Thing {
  const machine = machineOf(site);
  const instance = thing('instance');
  instance.parents = [type];
  type.subject = [instance];
  const initialiser = field(instance, machine.dialect.initialiser, site);
  if (initialiser) invoke(initialiser, given, site);
  else {
    for (const [key, value] of given.named ?? []) setMember(machine, instance, text(key), value);
    // A data class takes its fields in the order in which they are declared.
    const names = fieldsOf(type);
    for (const [index, value] of given.args.entries()) {
      const name = names[index];
      if (name === undefined) absorb(instance, value);
      else setMember(machine, instance, text(name), value);
    }
    const finisher = field(instance, '__post_init__', site);
    if (finisher) invoke(finisher, { args: [] }, site);
  }
  return instance;
}

function fieldsOf({ parents = [], fields }: Thing): string[] {
  const inherited = parents.flatMap((parent) => (parent.kind === 'thing' ? [...(parent.fields ?? [])] : []));
  const data = [...inherited, ...(fields ?? [])].filter(
    ([, value]) => !optionsOf(value).some(({ kind }) => kind === 'function'),
  );
  return [...new Set(data.map(([name]) => name))];
}

function callFunction(closure: Closure, given: Arguments, site: Site): Datum {
  const machine = machineOf(site);
  const { node, self } = closure;
  const usage: Usage = machine.usage.get(node) ?? {
    active: false,
    effectful: false,
    cost: 0,
    results: new Map<string, Datum>(),
    met: new Set<string>(),
    returned: new Map<string, boolean>(),
  };
  const inputs = self ? [self, ...allArguments(given)] : allArguments(given);
  const signature = signatureOf(closure, inputs, machine);
  const known = shortcut(usage, signature, inputs, site);
  if (known) {
    if (usage.effectful) machine.effects++;
    return known;
  }
  machine.usage.set(node, usage);
  closure.scope.module.uncalled.delete(node);
  const { fuel, effects } = machine;
  const scope = innerScope(closure.scope, 'function');
  usage.active = true;
  bindParameters(closure, given, scope);
  machine.evaluate(node.body, scope);
  usage.active = false;
  usage.cost = Math.max(usage.cost, fuel - machine.fuel);
  usage.effectful ||= machine.effects > effects;
  const result = scope.yields.length > 0 ? list(scope.yields, false) : either(scope.returns);
  usage.results.set(signature, result);
  noteReturned(usage, inputs, result);
  // What a function makes of one caller's data must not reach another caller.
  if (inputs.every(({ from }) => from.length === 0)) usage.plain ??= result;
  return result;
}

function bindParameters({ node, self }: Closure, { args, named }: Arguments, scope: Scope): void {
  const { machine } = scope.module;
  const values = self && node.receiver === 'parameter' ? [self, ...args] : args;
  if (self && node.receiver === 'this') scope.variables.set('this', self);
  if (self && scope.owner)
    scope.variables.set('super', Object.assign(thing('super', [], [self]), { parents: scope.owner.parents }));
  const rest = named && new Map(named);
  for (const [index, parameter] of node.parameters.entries()) {
    const name = nameOf(parameter);
    let value = rest?.get(name) ?? values[index];
    rest?.delete(name);
    if (parameter.type === 'spread' && parameter.keyed) {
      value = thing('record');
      for (const [key, item] of rest ?? []) setMember(machine, value, text(key), item);
    } else if (parameter.type === 'spread') value = list(values.slice(index));
    const given = value !== undefined && value !== NONE && (value.text !== HOLE || value.kind !== 'text');
    const target = given && parameter.type === 'assign' ? parameter.target : parameter;
    assignTo(target, value ?? (parameter.type === 'assign' ? NONE : thing('', rest?.get(HOLE)?.from)), 'block', scope);
  }
}

function nameOf(parameter: Node): string {
  const target = parameter.type === 'assign' ? parameter.target : parameter;
  return target.type === 'name' ? target.name : '';
}
