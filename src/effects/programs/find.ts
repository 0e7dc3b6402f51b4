import { oneOf } from '../../text/word-list.ts';
import { concat, derived, EMPTY, literal, UNKNOWN, withText } from '../values.ts';
import { HOLE, type Value } from '../vocabulary.ts';
import { widened } from '../widening.ts';
import { type Call, parseArguments, type Program, type Programs, remove, texts } from './call.ts';

const isAction = oneOf('-exec -execdir -ok -okdir');
/** Every other test picks out some files and leaves the rest. */
const keepsAll = oneOf(
  '-type -maxdepth -mindepth -depth -xdev -mount -print -print0 -delete -exec -execdir -ok -okdir -not',
);
const MAX_RUNS = 16;

/** Stands for the files found: `root/*` for all of them, and otherwise what is known of their names. */
function matches(roots: readonly Value[], tests: readonly Value[]): Value[] {
  const names = tests.filter(
    (_, index) => /^-i?name$/.test(tests[index - 1]?.text ?? '') && !/^(?:!|-not)$/.test(tests[index - 2]?.text ?? ''),
  );
  const action = tests.findIndex(({ text }) => isAction(text));
  const narrowed = tests
    .slice(0, action < 0 ? undefined : action)
    .some(({ text }, index) => /^-[a-z]{3}/.test(text) && !keepsAll(text) && tests[index + 1]?.text !== '*');
  const tails = !narrowed ? ['*'] : names.length > 0 ? names.map(({ text }) => `${HOLE}/${text}`) : [HOLE];
  const endings = widened(tails.map(literal), MAX_RUNS);
  return widened(roots, MAX_RUNS).flatMap((root) =>
    endings.map((tail) => concat([withText(root, root.text.replace(/\/$/, '')), tail], '/')),
  );
}

function substitute(argv: readonly Value[], marker: string, item: Value): Value[] {
  return argv.map((word) =>
    word.text.includes(marker)
      ? { ...derived([word, item]), text: word.text.replaceAll(marker, () => item.text) }
      : word,
  );
}

function runForEach({ machine, at }: Call, argv: readonly Value[], marker: string, items: readonly Value[]): Value {
  return concat(items.map((item) => machine.descend(at, () => machine.run(substitute(argv, marker, item), at))));
}

const search: Program = (call) => {
  const args = call.args.filter(({ text }, index) => index > 0 || !/^-[HLPE]$/.test(text));
  const firstTest = args.findIndex(({ text }) => /^[-(!]/.test(text));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  const found = matches(roots.length > 0 ? roots : [literal('.')], args.slice(roots.length));
  const outputs: Value[] = [];
  const tests = texts(args);
  // Nothing is lost with an empty file or folder.
  const onlyEmpty =
    tests.slice(0, tests.indexOf('-delete')).includes('-empty') &&
    !tests.some((word) => /^(?:!|,|-not|-or?)$/.test(word));
  for (let index = roots.length; index < args.length; index += 1) {
    const word = args[index]?.text ?? '';
    const file = /^-f(?:print[0f]?|ls)$/.test(word) ? args[index + 1] : undefined;
    if (file) call.machine.write(file, word === '-fprintf' ? (args[index + 2] ?? UNKNOWN) : UNKNOWN, call.at);
    if (word === '-delete' && !onlyEmpty) for (const path of found) remove(call, path, true);
    if (!isAction(word)) continue;
    const argv: Value[] = [];
    for (let next = args[++index]; next && next.text !== ';' && next.text !== '+'; next = args[++index])
      argv.push(next);
    outputs.push(runForEach(call, argv, '{}', found));
  }
  return concat(outputs.length > 0 ? outputs : found, '\n');
};

const xargs: Program = (call) => {
  const { operands, last, has } = parseArguments(call.args, '-I -n -P -d -L -s -E -a -j', true);
  const list = last('-a --arg-file');
  const input = list ? call.machine.read(list, call.at) : (call.input ?? UNKNOWN);
  if (operands.length === 0) return input;
  const marker =
    last('-I')?.text ?? (has('-i --replace') || operands.some(({ text }) => text === '{}') ? '{}' : undefined);
  const pieces = input.text
    .trim()
    .split(marker || has('-0 -d') ? '\n' : /\s+/)
    .map((text) => withText(input, text));
  if (marker) return runForEach(call, operands, marker, widened(pieces, MAX_RUNS));
  return call.machine.descend(call.at, () => call.machine.run([...operands, ...widened(pieces, 1000)], call.at, EMPTY));
};

const FD_VALUED = `-e -t -d -E -S -j -c -o --extension --type --max-depth --min-depth --exclude --size --threads --color --owner
  --changed-within --changed-before --search-path --base-directory`;

/** The glob for a regular expression that is a plain name, with or without anchors. */
function globOf(pattern: string): string {
  const [, start, name, end] = /^(\^?)([\w.-]+)(\$?)$/.exec(pattern.replaceAll('\\.', '.')) ?? [];
  return name ? `${start ? '' : '*'}${name}${end ? '' : '*'}` : HOLE;
}

const fd: Program = (call) => {
  const start = call.args.findIndex(({ text }) => /^(?:-[HIiusgapFL]*[xX]|--exec(?:-batch)?)(?:=|$)/.test(text));
  const end = call.args.findIndex(({ text }, index) => index > start && text === ';');
  const command = start < 0 ? [] : call.args.slice(start + 1, end < 0 ? undefined : end);
  const attached = /=(.+)/.exec(call.args[start]?.text ?? '')?.[1];
  const own = start < 0 ? call.args : [...call.args.slice(0, start), ...(end < 0 ? [] : call.args.slice(end + 1))];
  const { operands, all, has } = parseArguments(own, FD_VALUED);
  const [{ text: pattern } = EMPTY, ...paths] = operands;
  const roots = [...paths, ...all('--search-path --base-directory')];
  const part = has('-g --glob') ? pattern : globOf(pattern);
  const isAll = /^(?:\.[*+]?|\^|\*)?$/.test(pattern);
  const names = has('-e --extension')
    ? texts(all('-e --extension')).map((ending) => `*.${ending}`)
    : isAll
      ? []
      : [part];
  const found = matches(
    roots.length > 0 ? roots : [literal('.')],
    names.flatMap((name) => [literal('-name'), literal(name)]),
  );
  if (start < 0) return concat(found, '\n');
  const argv = [...(attached ? [literal(attached)] : []), ...command].map((word) =>
    withText(word, word.text.replace(/\{(?:\/\/?|\/?\.)\}/g, '{}')),
  );
  return runForEach(call, argv.some(({ text }) => text.includes('{}')) ? argv : [...argv, literal('{}')], '{}', found);
};

export const find: Programs = { 'fd fdfind': fd, 'find gfind': search, 'xargs parallel': xargs };
