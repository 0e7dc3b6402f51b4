import type { Range } from './spans.ts';

const ASCII = 128;

function isMember(table: Uint8Array, text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code < ASCII && table[code] === 1;
}

/**
 * Returns a search for the runs of at least `shortest` characters of an ASCII class, as `[class]{shortest,}` finds
 * them. A pattern tries again at every letter of every word. This looks only at every `shortest`th character.
 */
export function runFinder(characterClass: RegExp, shortest: number): (text: string) => Range[] {
  let members: Uint8Array | undefined;
  return (text) => {
    const table = (members ??= new Uint8Array(ASCII).map((_, code) =>
      Number(characterClass.test(String.fromCharCode(code))),
    ));
    const runs: Range[] = [];
    for (let probe = shortest - 1; probe < text.length; probe += shortest) {
      if (!isMember(table, text, probe)) continue;
      let start = probe;
      while (start > 0 && isMember(table, text, start - 1)) start--;
      while (probe < text.length && isMember(table, text, probe)) probe++;
      if (probe - start >= shortest) runs.push({ start, end: probe });
    }
    return runs;
  };
}
