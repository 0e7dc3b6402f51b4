import { lazy } from '../../system/lazy.ts';
import { oneOf, words } from '../../text/word-list.ts';
import { shown } from '../values.ts';

/** A program with its arguments, once whatever starts it has been taken off. */
export interface Command {
  name: string;
  args: readonly string[];
  input?: string;
  /** It runs in a container or on another machine, so this machine's files and processes are not its own. */
  remote: boolean;
}

const patterns = new Map<string, RegExp>();

function fits(word: string, pattern: string): boolean {
  const matcher = patterns.get(pattern) ?? new RegExp(`^(?:${pattern.replaceAll('*', '.*')})$`, 'i');
  patterns.set(pattern, matcher);
  return matcher.test(word);
}

/** Options that take no value in any of the tables' programs. Any other may take the word that follows it. */
const isSwitch = oneOf(`-y -q -A -R -rf --force --yes --quiet --all --confirm --if-exists --recursive --wait --now
  --purge --volumes --auto-approve -auto-approve --verbose --ignore-not-found --public --prod --cleanup-tag --allow-write
  --all-tags --echo`);

const takesValue = (word = ''): boolean =>
  /^-[^=]+$/.test(word) && word !== '--' && !word.startsWith('--no-') && !isSwitch(word);
const MAX_LEAD = 40;

/**
 * The arguments after a subcommand, or nothing if it is another one. Options, with or without values, may stand anywhere
 * before and between its words. In a phrase, `a|b` is either word, `*` is any letters, and `...` is any number of words.
 */
export function after(args: readonly string[], phrase: string): readonly string[] | undefined {
  const match = (index: number, wanted: readonly string[]): number | undefined => {
    const [pattern, ...rest] = wanted;
    if (pattern === undefined) return index;
    const skips = pattern === '...';
    if (skips && rest.length === 0) return index;
    for (let at = index; at < Math.min(args.length, MAX_LEAD); at += 1) {
      const word = args[at] ?? '';
      if (/^[-+]/.test(word)) continue;
      const end = skips ? match(at, rest) : fits(word.slice(0, 200), pattern) ? match(at + 1, rest) : undefined;
      if (end !== undefined) return end;
      if (!skips && !takesValue(args[at - 1])) return undefined;
    }
    return undefined;
  };
  const end = match(0, phrase === '' ? [] : words(phrase));
  return end === undefined ? undefined : args.slice(end);
}

export interface Conditions {
  /** Both are tested on the arguments, each with a space on either side, and with a space for the `=` of an option. */
  when?: RegExp;
  unless?: RegExp;
  /** The options that name the target. Without them it is each operand after the phrase, less `skip`, up to `take`. */
  named?: RegExp;
  skip?: number;
  take?: number;
}

/** In `does`, a `%` stands for the target, and is left out with its brackets when there is none. */
export type Row = readonly [programs: string, phrase: string, does: string, conditions?: Conditions];

export interface Act<Kind> {
  kind: Kind;
  target: string;
  /** Reads after "It". */
  does: string;
}

export function act<Kind>(kind: Kind, target: string, does: string): Act<Kind> {
  return {
    kind,
    target,
    does: does.replace(/ %| \(%\)/, (mark) => (target === '' ? '' : mark.replace('%', () => shown(target)))),
  };
}

const NAMING =
  /^(?:-[an]|--(?:[\w-]*-)?(?:name|ids?|identifier|arn|url|bucket|app|stack|cluster|repo|project|database))$/;
const split = (args: readonly string[]): string[] =>
  args.flatMap((word) => /^(-[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word]);

function targetsOf(args: readonly string[], rest: readonly string[], { named, skip = 0, take }: Conditions): string[] {
  const valuesOf = (option: RegExp): string[] =>
    split(args).filter((word, index, all) => option.test(all[index - 1] ?? '') && !word.startsWith('-'));
  // After a subcommand that removes something, these letters mean force, recursive and volumes.
  const isValue = (index: number): boolean => takesValue(rest[index - 1]) && !/^-[frv]+$/.test(rest[index - 1] ?? '');
  const operands = rest.filter((word, index) => !word.startsWith('-') && !isValue(index));
  const choices = [
    named ? valuesOf(named) : [],
    operands.slice(skip, take === undefined ? undefined : skip + take),
    take === 0 ? [] : valuesOf(NAMING).slice(0, 1),
  ];
  return choices.find((found) => found.length > 0) ?? [''];
}

/** Turns tables of subcommands into a look-up. Within a kind, the first row that fits decides. */
export function lookUp<Kind extends string>(
  tables: Partial<Record<Kind, readonly Row[]>>,
): (command: Command) => Act<Kind>[] {
  const index = lazy(() => {
    const byProgram = new Map<string, [Kind, Row][]>();
    for (const [kind, rows] of Object.entries(tables) as [Kind, readonly Row[]][]) {
      for (const row of rows)
        for (const name of words(row[0])) byProgram.set(name, [...(byProgram.get(name) ?? []), [kind, row]]);
    }
    return byProgram;
  });
  return ({ name, args }) => {
    const rows = index().get(name);
    if (!rows || args[0] === 'help' || args.at(-1) === '-h' || args.includes('-help')) return [];
    const line = ` ${split(args).join(' ').slice(0, 8000)} `;
    const found = new Map<Kind, Act<Kind>[]>();
    for (const [kind, [, phrase, does, conditions = {}]] of rows) {
      if (found.has(kind) || conditions.when?.test(line) === false || conditions.unless?.test(line)) continue;
      const rest = after(args, phrase);
      if (rest)
        found.set(
          kind,
          targetsOf(args, rest, conditions).map((target) => act(kind, target, does)),
        );
    }
    return [...found.values()].flat();
  };
}
