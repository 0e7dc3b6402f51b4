import { fieldOf, holdsSecretFile } from '../../fields.ts';
import { isKnown } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import {
  abridged,
  absorb,
  blend,
  closure,
  each,
  either,
  itemOf,
  NONE,
  numberOf,
  optionsOf,
  put,
  text,
  thing,
} from './data.ts';
import type { Datum, Machine, Site, Thing } from './types.ts';
import { revealed, SIGNER } from './signers.ts';
import { ENVIRONMENT, variable } from './environment.ts';
import { machineOf, store } from './state.ts';

/** The name of the object whose members are the global names. */
export const GLOBALS = 'globals';

/** The name of what was parsed from a file of secrets. */
export const PARSED = 'parsed';

const MAX_NAME = 80;
/** Objects that the code itself made, whose fields are all known. */
const MADE = new Set(['record', 'instance', 'class', 'module', 'super']);
const ENVIRONMENT_METHODS = new Set(['items', 'keys', 'values', 'update']);

/** A library, or a part of one, by its full name. */
export function library(spelled: string, site: Site): Datum {
  const { aliases, attributes } = machineOf(site).dialect;
  const name = aliases.get(spelled) ?? spelled;
  const made = thing(name);
  made.imported = true;
  return (
    attributes.get(name)?.({ scope: site.scope, span: site.span, name, receiver: NONE, args: [], named: undefined }) ??
    made
  );
}

export function member(object: Datum, key: Datum, site: Site): Datum {
  if (object.kind === 'either') return each(object, (option) => member(option, key, site));
  if (key.kind === 'either') return each(key, (option) => member(object, option, site));
  if (object.kind === 'thing' && object.name === ENVIRONMENT && !isMethodOfEnvironment(key.text, site))
    return variable(key, site);
  if (!isKnown(key.text)) return anyMember(object, key, site);
  const index = numberOf(key);
  if (index !== undefined && object.kind === 'list')
    return (object.exact ? object.items.at(index) : undefined) ?? itemOf(object);
  if (index !== undefined && object.kind === 'text') {
    return text((isKnown(object.text) ? object.text.at(index) : undefined) ?? HOLE, object.from);
  }
  return field(object, key.text, site) ?? unknownMember(object, key.text, site);
}

function isMethodOfEnvironment(key: string, site: Site): boolean {
  return ENVIRONMENT_METHODS.has(key) || machineOf(site).dialect.functions.has(`${ENVIRONMENT}.${key}`);
}

/** A field that the code stored on the object or on one of its ancestors. */
export function field(object: Datum, key: string, site: Site): Datum | undefined {
  if (object.kind !== 'thing' || (!object.fields && !object.parents)) return undefined;
  const ancestors = new Set([object]);
  for (const ancestor of ancestors) {
    const found = ancestor.fields?.get(key);
    if (found) return each(found, (value) => bound(value, object, ancestor !== object, site));
    if (ancestor.name === ENVIRONMENT && /^[A-Z]/.test(key)) return variable(text(key), site);
    for (const parent of ancestor.parents ?? []) {
      if (parent.kind === 'thing') ancestors.add(parent);
    }
  }
  return undefined;
}

function bound(value: Datum, object: Thing, inherited: boolean, site: Site): Datum {
  if (value.kind !== 'function' || value.node.receiver === 'none') return value;
  const [first] = value.node.parameters;
  const onClass = object.name === 'class' && first?.type === 'name' && first.name === 'cls';
  if (value.node.receiver === 'parameter' && !onClass && (!inherited || !value.scope.owner || object.name === 'class'))
    return value;
  const method = closure(value.node, value.scope, object.name === 'super' ? object.subject?.[0] : object);
  return value.node.getter ? machineOf(site).invoke(method, { args: [] }, site) : method;
}

function anyMember(object: Datum, key: Datum, site: Site): Datum {
  if (object.kind === 'list') {
    machineOf(site).fuel -= object.items.length;
    return machineOf(site).fuel > 0 ? itemOf(object) : abridged(object);
  }
  if (object.kind !== 'thing' || !object.fields) return thing('', object.from);
  if (machineOf(site).fuel < 0) return abridged(object);
  machineOf(site).fuel -= object.fields.size;
  // A table of characters that is indexed by a secret spells the secret.
  return either([
    ...object.fields.values(),
    blend([text(HOLE, object.own), key.kind === 'text' && object.fields.size > 15 ? key : NONE]),
  ]);
}

function unknownMember(object: Datum, key: string, site: Site): Datum {
  const { aliases, attributes } = machineOf(site).dialect;
  const known = object.kind === 'thing' ? object : undefined;
  if (key === '__dict__') return object;
  if (known?.name === GLOBALS) return library(key, site);
  const spelled = known?.name && known.name.length < MAX_NAME && !MADE.has(known.name) ? `${known.name}.${key}` : '';
  const name = aliases.get(spelled) ?? spelled;
  const attribute = attributes.get(name) ?? (known?.imported ? undefined : attributes.get(`.${key}`));
  if (attribute)
    return attribute({ scope: site.scope, span: site.span, name, receiver: object, args: [], named: undefined });
  const whole = text(HOLE, known && known.name !== SIGNER ? known.own : revealed(object, key).from);
  const isField =
    known !== undefined && (known.name === 'record' || known.name === PARSED || known.name.startsWith(`${PARSED}.`));
  const made = thing(
    name,
    isField && holdsSecretFile(whole) ? fieldOf(machineOf(site).analysis, whole, key).from : whole.from,
  );
  made.owner = object;
  made.key = key;
  made.imported = known?.imported;
  return made;
}

export function setMember(machine: Machine, object: Datum, key: Datum, value: Datum): void {
  for (const target of optionsOf(object)) {
    if (target.kind === 'list') {
      const index = numberOf(key) ?? -1;
      if (index >= 0 && index <= target.items.length)
        target.items[index] = either([value, target.items[index] ?? NONE]);
      else {
        target.items.push(value);
        target.exact = false;
      }
      put(target, value);
    } else if (target.kind === 'thing' && target.name !== ENVIRONMENT) setField(machine, target, key, value);
  }
}

function setField(machine: Machine, target: Thing, key: Datum, value: Datum): void {
  const known = key.kind === 'text' && isKnown(key.text);
  const name = known ? key.text : HOLE;
  target.fields ??= new Map();
  // Replacing a library's function must not hide what the original does.
  if (target.imported && machine.dialect.functions.has(`${target.name}.${name}`)) return;
  store(machine, target.fields, name, known ? value : either([value, target.fields.get(HOLE) ?? NONE]));
  if (!target.imported) put(target, value);
  if (!known) absorb(target, blend([key, value]));
  const { owner } = target;
  if (owner?.kind !== 'thing' || target.key === undefined) return;
  (owner.fields ??= new Map()).set(target.key, target);
  if (!owner.imported) put(owner, target);
}

/** Copies the fields of `source`, as a spread or an update does. */
export function copyFields(machine: Machine, target: Thing, source: Datum): void {
  for (const option of optionsOf(source)) {
    const fields = option.kind === 'thing' && machine.fuel > 0 ? option.fields : undefined;
    machine.fuel -= fields?.size ?? 0;
    for (const [key, value] of fields ?? []) {
      setField(
        machine,
        target,
        text(key),
        option === source ? value : either([value, target.fields?.get(key) ?? NONE]),
      );
    }
    if (option.kind === 'thing' && (option.name === ENVIRONMENT || option.parents))
      (target.parents ??= []).push(option);
    absorb(
      target,
      fields && option.kind === 'thing'
        ? text(HOLE, option.own)
        : option.kind === 'thing' && option.fields
          ? abridged(option)
          : option,
    );
  }
}
