import type { Operand } from './calls.ts';
import { isMark, splitAtCommas, statementsOf, type Token } from './lexer.ts';

export interface Routine {
  parameters: string[];
  body: Token[][];
  running: boolean;
  /** What it returned, by what it was given. */
  results: Map<string, Operand>;
}

const DEFINES = /^(?:defp?|func|function|sub|fn|fun|proc|void|static)$/;
/** A body with no brackets is read for at most this many statements. The rest is still walked where it stands. */
const LONGEST_BODY = 300;

/** The name of each parameter. Only where a type comes first is that the last word. */
function parametersIn(tokens: readonly Token[], typeFirst: boolean): string[] {
  return splitAtCommas(tokens).map((part) => {
    const end = part.findIndex((token) => isMark(token, /^[=:]$/));
    const names = (end < 0 ? part : part.slice(0, end)).filter(({ kind }) => kind === 'name');
    return names.at(typeFirst || end >= 0 ? -1 : 0)?.text ?? '';
  });
}

/** The functions that a script defines, by name. */
export function findRoutines(
  tokens: readonly Token[],
  text: string,
  found = new Map<string, Routine>(),
): Map<string, Routine> {
  const statements = statementsOf(tokens);
  const indentOf = ([first]: readonly Token[]): number =>
    /[ \t]*$/.exec(text.slice(Math.max(0, (first?.start ?? 0) - 80), first?.start))?.[0].length ?? 0;
  for (const [index, statement] of statements.entries()) {
    for (const token of statement) if (token.items && token.text === '{') findRoutines(token.items, text, found);
    const keyword = statement.findIndex(({ kind, text: word }) => kind === 'name' && DEFINES.test(word));
    if (keyword < 0) continue;
    const header = statement.slice(keyword + 1);
    const open = header.findIndex((token, position) => token.text === '(' && header[position - 1]?.kind === 'name');
    const name = open < 0 ? header[0] : header[open - 1];
    if (name?.kind !== 'name') continue;
    const braced = [...header, ...(statements[index + 1]?.slice(0, 1) ?? [])].find(
      (token) => token.items && token.text === '{',
    );
    const below = braced ? [] : statements.slice(index + 1, index + LONGEST_BODY);
    const end = below.findIndex((one) => one[0]?.text === 'end' && indentOf(one) <= indentOf(statement));
    found.set(name.text, {
      parameters: parametersIn(
        header[open]?.items ?? [],
        /^(?:void|static|function)$/.test(statement[keyword]?.text ?? ''),
      ),
      body: braced ? statementsOf(braced.items ?? []) : below.slice(0, Math.max(end, 0)),
      running: false,
      results: new Map(),
    });
  }
  return found;
}
