import { isKnown } from '../../values.ts';
import { HOLE } from '../../vocabulary.ts';
import {
  abridged,
  ANY,
  blend,
  combinations,
  each,
  either,
  isNamed,
  joined,
  list,
  NONE,
  number,
  numberOf,
  text,
  thing,
} from './data.ts';
import type { Datum, Machine } from './types.ts';
import { copyFields } from './members.ts';

const ARITHMETIC = new Map<string, (left: number, right: number) => number>([
  ['+', (left, right) => left + right],
  ['-', (left, right) => left - right],
  ['*', (left, right) => left * right],
  ['/', (left, right) => left / right],
  ['//', (left, right) => Math.floor(left / right)],
  ['%', (left, right) => ((left % right) + right) % right],
  ['**', (left, right) => left ** right],
  ['^', (left, right) => left ^ right],
  ['&', (left, right) => left & right],
  ['|', (left, right) => left | right],
  ['<<', (left, right) => left << right],
  ['>>', (left, right) => left >> right],
]);
const PLACEHOLDER = /%(?:\((\w+)\))?[-#0 +]*(?:[1-9]\d*)?(?:\.\d+)?([a-z%])/gi;
const MAX_REPEATED = 4096;

export function operate(machine: Machine, operators: readonly string[], operands: Datum[]): Datum {
  const [first = NONE] = operands;
  // What stands before an `&&` is a test, and any other operand may be the value.
  if (operators[0] === '||' || operators[0] === '&&') return either(operands.filter((_, at) => operators[at] !== '&&'));
  if (!ARITHMETIC.has(operators[0] ?? '')) return ANY;
  if (operators.every((operator) => operator === '+') && isString(first)) return joined(operands);
  return operators.reduce<Datum>((left, operator, index) => {
    return combinations([left, operands[index + 1] ?? NONE], ([one = NONE, other = NONE]) =>
      apply(machine, operator, one, other),
    );
  }, first);
}

function isString(datum: Datum): boolean {
  return datum.kind === 'text' && datum.number === undefined && datum.text !== HOLE;
}

/** One character counts as its code, since bytes are held as text. */
function codeOf(datum: Datum): number | undefined {
  return numberOf(datum) ?? (isString(datum) && datum.text.length === 1 ? datum.text.charCodeAt(0) : undefined);
}

function apply(machine: Machine, operator: string, left: Datum, right: Datum): Datum {
  const read = operator === '^' || operator === '-' || operator === '&' ? codeOf : numberOf;
  const [one, other] = [read(left), read(right)];
  const { from } = blend([left, right]);
  if (one !== undefined && other !== undefined) return number(ARITHMETIC.get(operator)?.(one, other) ?? NaN, from);
  if (operator === '+' && (left.kind === 'list' || right.kind === 'list')) return concatenated(machine, [left, right]);
  if (operator === '+' && (isString(left) || isString(right))) return joined([left, right]);
  if (operator === '/' && (isString(left) || isString(right))) return joinPaths([left, right]);
  if (operator === '%' && isString(left)) return percentFormat(left, right);
  if (
    operator === '*' &&
    isString(left) &&
    other !== undefined &&
    other >= 0 &&
    other * left.text.length < MAX_REPEATED
  ) {
    return text(left.text.repeat(other), from);
  }
  if (operator !== '|' || !(isNamed(left, 'record') || isNamed(right, 'record'))) return text(HOLE, from);
  const merged = thing('record');
  for (const part of [left, right]) copyFields(machine, merged, part);
  return merged;
}

export function concatenated(machine: Machine, parts: readonly Datum[]): Datum {
  const items = parts.flatMap((part) =>
    part.kind === 'list' && machine.fuel > 0 ? part.items : [part.kind === 'list' ? abridged(part) : part],
  );
  machine.fuel -= items.length;
  return list(
    items,
    parts.every((part) => part.kind !== 'list' || part.exact),
  );
}

/** A part that begins at the root or the home folder starts the path again, unless `appends`. */
export function joinPaths(parts: readonly Datum[], appends = false): Datum {
  return combinations(parts, (choice) => {
    const restart = appends ? 0 : choice.findLastIndex((part) => /^[/~]/.test(part.text));
    return each(joined(choice.slice(Math.max(restart, 0)), '/'), (path) =>
      text(
        path.text.replace(/\/{2,}/g, (run, at: number) => (path.text[at - 1] === ':' ? run : '/')),
        path.from,
      ),
    );
  });
}

/** Replaces each match of `placeholder` with the value that `pick` gives for its groups. */
export function fill(template: Datum, placeholder: RegExp, pick: (groups: (string | undefined)[]) => Datum): Datum {
  const parts: Datum[] = [];
  let end = 0;
  for (const match of template.text.matchAll(placeholder)) {
    parts.push(text(template.text.slice(end, match.index)), pick([...match]));
    end = match.index + match[0].length;
  }
  return joined([...parts, text(template.text.slice(end), template.from)]);
}

function percentFormat(template: Datum, values: Datum): Datum {
  const items = values.kind === 'list' ? values.items : [values];
  let next = 0;
  const filled = fill(template, PLACEHOLDER, ([, name, type]) => {
    if (type === '%') return text('%');
    const value =
      (name === undefined ? items[next++] : values.kind === 'thing' ? values.fields?.get(name) : undefined) ??
      blend([values]);
    const code = type === 'c' ? numberOf(value) : undefined;
    return code === undefined ? value : text(String.fromCharCode(code));
  });
  return isKnown(template.text) ? filled : each(filled, (option) => text(option.text, blend([option, values]).from));
}
