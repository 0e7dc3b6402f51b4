import { posix } from 'node:path';
import { resolvePath } from '../paths.ts';
import { concat, cut, derived, EMPTY, isKnown, literal, unknown, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { parseArguments, type Program, type Programs } from './call.ts';

const NAMED_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };
const ESCAPE = /\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|0?([0-7]{1,3})|([ntr\\]))/g;
const CONVERSION = /%(?:%|[-+ #]?[\d.]*[a-z])/gi;
const MAX_PRINTED = 2_000_000;

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string, wide?: string, octal?: string, named?: string) => {
    if (named) return NAMED_ESCAPES[named] ?? '';
    return String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(hex ?? wide ?? '', 16));
  });
}

/** Spelling a run of plain letters as escapes has no use but to hide them, so it counts as an encoding. */
function printed(escaped: Value, text: string, { machine, at }: Parameters<Program>[0]): Value {
  if (!/(?:\\x[2-7][\da-f]|\\0?[01][0-7]{2}){4}/i.test(escaped.text)) return withText(escaped, text);
  return { text, from: [machine.add({ kind: 'decode', at, target: 'escapes', from: escaped.from, decoded: text })] };
}

const echo: Program = (call) => {
  const start = call.args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = concat(call.args.slice(0, Math.max(start, 0))).text;
  const line = concat(start < 0 ? [] : call.args.slice(start), ' ');
  const end = flags.includes('n') ? '' : '\n';
  return flags.includes('e') ? printed(line, unescaped(line.text) + end, call) : withText(line, line.text + end);
};

const printf: Program = (call) => {
  const [format, ...rest] = call.args[0]?.text === '--' ? call.args.slice(1) : call.args;
  if (!format) return EMPTY;
  const template = unescaped(format.text);
  const pieces: Value[] = [];
  let [next, length] = [0, 0];
  do {
    const text = template.replace(CONVERSION, (conversion) => {
      if (conversion === '%%') return '%';
      const argument = rest[next++]?.text ?? '';
      return conversion.endsWith('b') ? unescaped(argument) : argument;
    });
    pieces.push(literal(text));
    length += text.length;
  } while (next > 0 && next < rest.length && length < MAX_PRINTED);
  const given = concat(call.args);
  return printed(length < MAX_PRINTED ? given : cut([given], given.text), concat(pieces).text, call);
};

function ofPath(change: (path: string, directory: string) => string): Program {
  return ({ args, machine }) => {
    const [path = UNKNOWN] = parseArguments(args).operands;
    return withText(path, path.text === HOLE ? HOLE : change(path.text, machine.directory));
  };
}

export const printing: Programs = {
  echo,
  printf,
  dirname: ofPath((path) => posix.dirname(path)),
  basename: ofPath((path) => posix.basename(path)),
  'realpath readlink': ofPath(resolvePath),
  pwd: ({ machine }) => literal(machine.directory),
  which: ({ args }) => parseArguments(args).operands[0] ?? UNKNOWN,
  mktemp({ args, machine }) {
    const { operands, last, has } = parseArguments(args, '-p --suffix');
    const template = operands[0]?.text ?? 'tmp.XXX';
    const folder = last('-p --tmpdir')?.text ?? (operands.length === 0 || has('-t') ? '/tmp' : machine.directory);
    return literal(resolvePath(`${template.replace(/X{3,}/, '')}${machine.serial()}`, folder || '/tmp'));
  },
  printenv({ args, machine, at }) {
    const names = parseArguments(args).operands.map(({ text }) => (isKnown(text) ? text : '*'));
    return unknown(
      ...(names.length > 0 ? names : ['*']).map((target) => machine.add({ kind: 'env', at, target, from: [] })),
    );
  },
  ls({ args }) {
    const { operands, has } = parseArguments(args);
    const [first] = operands;
    return first && (has('-d') || first.text.includes('*'))
      ? concat(operands, '\n')
      : { ...derived(operands), text: `./${HOLE}` };
  },
  /** These print nothing of their input or of the files that they name. */
  ': true false test [ exit return break continue sleep wait umask ulimit hash shopt getopts let clear': () => EMPTY,
  'wc stat file du df type cksum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum cmp ssh-add lsof': () => UNKNOWN,
};
