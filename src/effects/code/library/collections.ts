import { HOLE } from '../../vocabulary.ts';
import { allArguments } from '../machine/calls.ts';
import {
  absorb,
  ANY,
  blend,
  each,
  either,
  isNamed,
  itemOf,
  itemsOf,
  joined,
  list,
  NONE,
  number,
  numberOf,
  optionsOf,
  put,
  text,
  thing,
} from '../machine/data.ts';
import type { Behaviour, Call, Datum } from '../machine/types.ts';
import { asValue, ENVIRONMENT } from '../machine/environment.ts';
import { copyFields, member, setMember } from '../machine/members.ts';
import { concatenated } from '../machine/operators.ts';
import { asKeyFile, isListed, seeksKeys } from '../machine/searches.ts';
import { machineOf } from '../machine/state.ts';
import { arg, callWith, first, receiver, type Pick } from './table.ts';

const MAX_RANGE = 100_000;

/** Adds to a list, or mixes into any other object. */
export function adds(items: (call: Call) => Datum[] = ({ args }) => args): Behaviour {
  return (call) => {
    for (const target of optionsOf(call.receiver)) {
      if (target.kind !== 'list') absorb(target, blend(allArguments(call)));
      else {
        for (const item of items(call)) {
          target.items.push(item);
          put(target, item);
        }
      }
    }
    return call.receiver;
  };
}

export const addsAll = adds(({ args: [more = NONE] }) => (more.kind === 'list' ? [...more.items] : [blend([more])]));

export const concatenates: Behaviour = (call) =>
  call.receiver.kind === 'list'
    ? concatenated(machineOf(call), [call.receiver, ...call.args])
    : joined([call.receiver, ...call.args]);

export function toList(value: Pick): Behaviour {
  return (call) =>
    each(value(call), (one) => {
      if (one === NONE) return list([]);
      const items = itemsOf(one);
      return items ? list([...items]) : list([itemOf(one)], false);
    });
}

/** A record from other records, pairs and keywords. With `target`, they go into that one. */
export function merges(target?: Pick): Behaviour {
  return (call) =>
    each(target?.(call) ?? thing('record'), (record) => {
      const machine = machineOf(call);
      if (record.kind !== 'thing' || record.name === ENVIRONMENT) return record;
      for (const source of call.args.filter((datum) => datum !== record)) {
        if (source.kind !== 'list') copyFields(machine, record, source);
        for (const pair of source.kind === 'list' ? source.items : []) {
          setMember(machine, record, member(pair, number(0), call), member(pair, number(1), call));
        }
      }
      for (const [key, value] of call.named ?? []) setMember(machine, record, text(key), value);
      return record;
    });
}

/** `record.get(key, fallback)`, or `getattr`. */
export function gets(object: Pick, key: Pick, fallback: Pick): Behaviour {
  return (call) => {
    const found = member(object(call), key(call), call);
    return fallback(call).text === '' ? found : either([found, fallback(call)]);
  };
}

export function sets(object: Pick, key: Pick, value: Pick): Behaviour {
  return (call) => {
    setMember(machineOf(call), object(call), key(call), value(call));
    return value(call);
  };
}

export function lists(part: 'keys' | 'values' | 'entries', object: Pick): Behaviour {
  const shape = (key: Datum, value: Datum): Datum =>
    part === 'keys' ? key : part === 'values' ? value : list([key, value]);
  return (call) =>
    each(asValue(object(call), call), (one) => {
      const machine = machineOf(call);
      const fields = one.kind === 'thing' && isNamed(one, 'record') && machine.fuel > 0 ? [...(one.fields ?? [])] : [];
      const known = fields.map(([key, value]) => shape(text(key), value));
      machine.fuel -= known.length;
      const rest = one.kind === 'thing' && known.length > 0 ? one.own : one.from;
      if (known.length > 0 && rest.length === 0) return list(known);
      return list([...known, shape(text(HOLE, rest), thing('', rest))], false);
    });
}

/** Calls a function on each item, and keeps what it returns or, with `filters`, the items. */
export function maps(items: Pick, callback: Pick, filters = false): Behaviour {
  return (call) =>
    each(items(call), (one) => {
      const all = machineOf(call).fuel > 0 ? (itemsOf(one) ?? []) : [];
      const apply = callback(call);
      const indexed = apply.kind === 'function' && call.name !== 'map';
      const results = all
        .slice()
        .map((item, index) => callWith(call, apply, item, ...(indexed ? [number(index)] : [])));
      if (all.length === 0) results.push(callWith(call, apply, itemOf(one)));
      if (!filters) return list(results, all.length > 0);
      const item = all.length === 0 ? itemOf(one) : undefined;
      const isSearch = apply.kind === 'function' && isListed(item) && seeksKeys(apply.node.body, apply.scope);
      return isSearch ? list([asKeyFile(item)], false) : one;
    });
}

export const finds: Behaviour = (call) => itemOf(maps(receiver, first, true)(call));

export const reduces: Behaviour = (call) => {
  const items = itemsOf(call.receiver) ?? [itemOf(call.receiver)];
  return items.slice().reduce((sum, item) => callWith(call, arg(call, 0), sum, item), arg(call, 1));
};

export const zips: Behaviour = (call) => {
  const columns = call.args.map(itemsOf);
  const [leading] = columns;
  if (!leading || columns.includes(undefined) || columns.length > 8) return list([list(call.args.map(itemOf))], false);
  // A shorter column is taken to repeat, as the key of a cipher does.
  return list(leading.map((_, row) => list(columns.map((column) => column?.[row % column.length] ?? ANY))));
};

export const enumerates: Behaviour = (call) => {
  const items = itemsOf(arg(call, 0));
  return items
    ? list(items.map((item, index) => list([number(index), item])))
    : list([list([ANY, itemOf(arg(call, 0))])], false);
};

/** Only a range over the length of something known is spelled out. */
export const ranges: Behaviour = (call) => {
  const { args } = call;
  const end = args[args.length > 1 ? 1 : 0];
  const [start = NaN, stop = NaN, step = 1] = args.length > 1 ? args.map(numberOf) : [0, numberOf(end)];
  const count = Math.ceil((stop - start) / step);
  const affordable = count > 0 && count < Math.min(MAX_RANGE, machineOf(call).fuel);
  if (end?.kind !== 'text' || !end.measured || !affordable) return list([ANY], false);
  machineOf(call).fuel -= count;
  return list(Array.from({ length: count }, (_, index) => number(start + index * step)));
};
