import { secretKind } from '../../credentials.ts';
import { JOINED } from '../../values.ts';
import type { Analysis, Effect, Location, Value } from '../../vocabulary.ts';
import type { Machine } from './types.ts';

const identities = new WeakMap<object, number>();
let issued = 0;

export function identity(object: object): number {
  const known = identities.get(object);
  if (known !== undefined) return known;
  identities.set(object, ++issued);
  return issued;
}

/** A function that is called again mostly does the same again. The repeat is given the effect of the first time. */
export function withoutRepeats(analysis: Analysis): Pick<Machine, 'analysis' | 'tainted'> {
  const added = new Map<string, Effect>();
  const contents = new Map<string, Value>();
  const written = new Set<string>();
  /** How often each path has been written to, since a read after a write is no repeat. */
  const versions = new Map<string, number>();
  const tainted = new Set<Effect>();
  const keyOf = ({ file, start, end }: Location, { text, from }: Value): string =>
    `${file} ${start} ${end} ${from.map(identity).join()} ${text}`;
  const note = (effect: Effect): void => {
    const isSource = effect.kind === 'connect' || effect.kind === 'decode' || secretKind(effect) !== undefined;
    // A file that was written earlier may hold anything.
    if (isSource || effect.from.some((origin) => origin.kind === 'write' || isTainted(origin, tainted)))
      tainted.add(effect);
  };
  const noted = (value: Value): Value => {
    value.from.forEach(note);
    return value;
  };
  const lean: Analysis = {
    gap: analysis.gap,
    sibling: analysis.sibling,
    run: (argv, at, input) => noted(analysis.run(argv, at, input)),
    evaluate: (language, code, at) => noted(analysis.evaluate(language, code, at)),
    decode: (encoding, data, at) => noted(analysis.decode(encoding, data, at)),
    add<E extends Effect>(effect: E): E {
      const part = 'field' in effect ? effect.field : '';
      const key = `${effect.kind} ${part} ${keyOf(effect.at, { text: effect.target, from: effect.from })}`;
      const known = added.get(key) as E | undefined;
      if (known) return known;
      added.set(key, analysis.add(effect));
      note(effect);
      return effect;
    },
    read(path, at) {
      const key = `${versions.get(path.text) ?? 0} ${keyOf(at, path)}`;
      const content = contents.get(key) ?? noted(analysis.read(path, at));
      contents.set(key, content);
      return content;
    },
    write(path, content, at, append) {
      const key = `${path.text} ${keyOf(at, content)}`;
      if (written.has(key)) return;
      written.add(key);
      versions.set(path.text, (versions.get(path.text) ?? 0) + 1);
      analysis.write(path, content, at, append);
    },
  };
  return { analysis: lean, tainted };
}

/** Whether data from this effect may hold a secret, a download or something decoded. */
export function isTainted(effect: Effect, tainted: ReadonlySet<Effect>): boolean {
  return tainted.has(effect) || effect.target === JOINED;
}
