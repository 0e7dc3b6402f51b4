import { forEachChild, type ParameterExpansionPart, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { concat, cut, derived, EMPTY, isKnown, literal, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { expandBraces } from './braces.ts';
import { type Context, inSubshell, locate } from './context.ts';
import { assigned, setVariable, valuesOf } from './variables.ts';

/** Past this many words, the rest of a value is cut. */
const MAX_FIELDS = 5000;

/** Text of the code itself. A hole in it was left by whoever built the code. */
export function written(text: string, { source }: Context): Value {
  return { text, from: source.holes && !isKnown(text) ? source.holes : [] };
}

/** A word as one string, as in an assignment or a redirection. */
export function expandText(word: Word, context: Context): Value {
  return word.parts ? expandParts(word.parts, context) : written(word.value, context);
}

export function expandParts(parts: readonly WordPart[], context: Context): Value {
  return concat(parts.map((part) => concat(expandPart(part, context), ' ')));
}

/** A word as the arguments that it becomes. */
export function expandFields(word: Word, context: Context): Value[] {
  if (!word.parts) return [written(word.value, context)];
  const fields: Value[] = [];
  let open: Value[] = [];
  const close = (): void => {
    if (open.length > 0) fields.push(concat(open));
    open = [];
  };
  const append = (values: readonly Value[]): void => {
    for (const [index, value] of values.entries()) {
      if (index > 0) close();
      if (value !== SEPARATOR) open.push(value);
    }
  };
  for (const part of word.parts) {
    if (part.type === 'DoubleQuoted' && part.parts.length > 0)
      for (const child of part.parts) append(quoted(child, context));
    else if (isExpansion(part)) append(context.machine.afford(expandPart(part, context).flatMap(split)));
    else append(expandPart(part, context));
  }
  close();
  if (!word.parts.some(({ type }) => type === 'BraceExpansion')) return fields;
  const { machine } = context;
  return fields.flatMap((field) => (machine.isSpent() ? cut([field]) : machine.afford(expandBraces(field))));
}

const SEPARATOR: Value = { text: '', from: [] };

function quoted(part: WordPart, context: Context): readonly Value[] {
  const values = expandPart(part, context);
  return part.text.includes('@') ? values : [concat(values, ' ')];
}

function isExpansion({ type }: WordPart): boolean {
  return type === 'SimpleExpansion' || type === 'ParameterExpansion' || type === 'CommandExpansion';
}

function split(value: Value): Value[] {
  const fields = value.text.split(/\s+/, MAX_FIELDS + 1).map((text) => (text ? withText(value, text) : SEPARATOR));
  return fields.length > MAX_FIELDS ? fields.with(-1, cut([value])) : fields;
}

function expandPart(part: WordPart, context: Context): readonly Value[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return [written(part.value, context)];
    case 'DoubleQuoted':
    case 'LocaleString':
      return [expandParts(part.parts, context)];
    case 'SimpleExpansion':
      return valuesOf(part.text.slice(1), locate(context, part), context);
    case 'ParameterExpansion':
      return expandParameter(part, context);
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      const { script } = part;
      const output = script ? inSubshell(context, (inner) => context.script(script, inner)) : UNKNOWN;
      return [
        part.type === 'CommandExpansion' ? withText(output, output.text.trimEnd()) : context.machine.hold(output),
      ];
    }
    case 'BraceExpansion':
      return [part.parts ? braced(expandParts(part.parts, context)) : literal(part.text)];
    case 'ExtendedGlob':
      expandWithin(part, context);
      return [literal('*')];
    case 'ArithmeticExpansion':
      expandWithin(part, context);
      return [UNKNOWN];
  }
}

function braced(value: Value): Value {
  return value.text.startsWith('{') ? value : withText(value, `{${value.text}}`);
}

/** Follows the substitutions inside a test or a sum, whose own value does not matter. */
export function expandWithin(node: SyntaxNode, context: Context): void {
  forEachChild(node, (child) => {
    if (child.type === 'Script') inSubshell(context, (inner) => context.script(child, inner));
    else expandWithin(child, context);
  });
}

function expandParameter(part: ParameterExpansionPart, context: Context): readonly Value[] {
  const { parameter, operation, prefix } = part;
  const at = locate(context, part);
  if (prefix === '#') return [UNKNOWN];
  const name = prefix === '!' ? concat(valuesOf(parameter, at, context)).text : parameter;
  const all = valuesOf(name, at, context);
  const index = part.index && expandText(part.index, context).text;
  const values = index === undefined || index === '@' || index === '*' ? all : [all[Number(index)] ?? derived(all)];
  if (!operation) return values;
  const value = concat(values, ' ');
  const operand = (word: Word): string => expandText(word, context).text;

  switch (operation.type) {
    case 'Default': {
      if (operation.operator.endsWith('?')) return values;
      const other = expandText(operation.operand, context);
      if (operation.operator.endsWith('+')) return [other];
      // What comes from outside is taken to be its default: that is what the author means to happen.
      const isSet = value.text !== '' && (value.text !== HOLE || assigned(name, context) !== undefined);
      const result = isSet ? value : { text: other.text || value.text, from: derived([value, other]).from };
      if (operation.operator.endsWith('=')) setVariable(name, [result], context);
      return [result];
    }
    case 'Remove':
      return [withText(value, removed(value.text, operation.operator, operand(operation.operand)))];
    case 'Replace': {
      const [pattern, replacement] = [operand(operation.pattern), operand(operation.replacement)];
      if (!pattern || /[*?[]/.test(pattern)) return [derived([value])];
      if (value.text.length * replacement.length > 1e6) return [cut([value])];
      const method = operation.operator === '//' ? 'replaceAll' : 'replace';
      return [
        withText(
          value,
          value.text[method](pattern, () => replacement),
        ),
      ];
    }
    case 'Slice': {
      const start = Number(operand(operation.offset));
      const length = operation.length ? Number(operand(operation.length)) : Infinity;
      if (!isKnown(value.text) || name === '@' || Number.isNaN(start + length)) return [derived([value])];
      return [withText(value, value.text.slice(start).slice(0, length))];
    }
    case 'CaseModification':
      return [
        withText(value, operation.operator.startsWith(',') ? value.text.toLowerCase() : value.text.toUpperCase()),
      ];
    default:
      expandWithin(operation, context);
      return values.length > 0 ? [derived(values)] : [EMPTY];
  }
}

/** Follows a fixed prefix or suffix with at most one `*` beside it, which is nearly every use. */
function removed(text: string, operator: string, pattern: string): string {
  const fromStart = operator.startsWith('#');
  const open = fromStart ? pattern.startsWith('*') : pattern.endsWith('*');
  const fixed = !open ? pattern : fromStart ? pattern.slice(1) : pattern.slice(0, -1);
  if (/[*?[]/.test(fixed) || (open && !isKnown(text))) return HOLE;
  if (!open && !(fromStart ? text.startsWith(fixed) : text.endsWith(fixed))) return text;
  const last = fromStart === (open && operator.length === 2);
  const index = last ? text.lastIndexOf(fixed) : text.indexOf(fixed);
  if (index < 0) return text;
  return fromStart ? text.slice(index + fixed.length) : text.slice(0, index);
}
