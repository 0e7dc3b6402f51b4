import { findEncoded } from '../text/encoded.ts';
import { normalise } from '../text/normalise.ts';
import { oneOf } from '../text/word-list.ts';

const WORD = /[a-z\d\u00c0-\u1fff]+|[\u3040-\ud7a3]/g;
const NOT_A_LETTER = /[^a-z\d\u00c0-\u1fff\u3040-\ud7a3]+/g;
const MAX_LAYERS = 3;
const LONGEST_WORD = 20;

/** Lower case, with look-alike and invisible characters undone. */
export function fold(text: string): string {
  return normalise(text).text.toLowerCase();
}

/** The words of folded text. Scripts that are written without spaces give one a character. */
export function wordsOf(folded: string): string[] {
  return folded.match(WORD) ?? [];
}

/** Letters and digits alone, so that no spacing or punctuation hides a value. */
export function squash(folded: string): string {
  return folded.replace(NOT_A_LETTER, '');
}

/** The words of a name in snake, kebab or camel case. */
export function nameWords(name: string): string[] {
  return wordsOf(name.replace(/([a-z\d])([A-Z])/g, '$1 $2').toLowerCase());
}

/** Crude, but the same for the forms of most English words. */
export function stem(word: string): string {
  if (word.length < 4 || word.length > LONGEST_WORD) return word;
  const root = word.replace(/ies$/, 'y').replace(/(?<=...)(?:ations?|ing|ed|(?<!s)s)$/, '');
  return root.length > 3 ? root.replace(/e$|(?<=([bgmnprt]))\1$/, '') : root;
}

export const isFunctionWord = oneOf(`a an the this that these those my me i you your we our us he she it its they them
  their his her him of to in on at by for from with without into onto about as and or but if then than so also too not no
  is are was were be been am do does did done have has had will would can could should shall may might must please all
  any each every some there here what which who whom whose when where how why just only very more most other same new
  first next last one up out over after before now thanks thank hi hey hello let s t m ll d re ve don via per like want
  need use using sure following www com http https`);

/** A text, then whatever is encoded in it, layer by layer. */
export function withDecoded(text: string): string[] {
  const all = [text];
  for (let layer = 0, last = text; layer < MAX_LAYERS; layer++) {
    // The slashes of a URL are base64 characters too, so its parts are also tried one by one.
    const runs = [...findEncoded(last), ...(last.includes('/') ? findEncoded(last.replaceAll('/', ' ')) : [])];
    if (runs.length === 0) break;
    last = [...new Set(runs.map((run) => run.decoded))].join('\n');
    all.push(last);
  }
  return all;
}
