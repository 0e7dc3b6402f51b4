import { unescape } from '../../effects/code/syntax/phrases.ts';
import { oneOf } from '../../text/word-list.ts';
import type { Contents } from './marshal.ts';

const WORD = /[a-z_]\w{2,}/gi;
const MAX_SEARCHES = 200;

/** Words that the compiler adds. */
const isImplicit =
  oneOf(`locals lambda listcomp setcomp dictcomp genexpr module return generic parameters AssertionError
  NotImplementedError defaults kwdefaults type_params generic_base None True False __name__ __module__ __qualname__ __doc__
  __annotations__ __classcell__ __class__ __firstlineno__ __static_attributes__ __classdictcell__ __type_params__
  __annotate__ __annotate_func__ __conditional_annotations__ __classdict__`);

const isPower = oneOf(`exec eval system popen Popen subprocess socket urlopen urlretrieve requests httpx environ getenv
  b64decode marshal ctypes rmtree __import__ execv execvp spawn smtplib expanduser`);
const ADDRESS_OR_SECRET = /\bhttps?:\/\/|\.ssh\b|\.aws\b|\/bin\/(?:ba)?sh\b|\b(?:curl|wget|powershell) /;

/** The names and strings of compiled code that its source cannot have given it. */
export function additions({ names, strings }: Contents, source: string): Contents {
  const plain = `${source.normalize('NFKC')}\n${unescape(source, 'keep')}`;
  const words = new Set(plain.match(WORD));
  // The compiler joins strings that stand together, and repeats one that is multiplied.
  const squeezed = plain.replace(/#[^\n'"]*\n|\b[bfru]{1,2}(?=['"])|\W/gi, '');
  let searches = 0;
  // A private name is compiled with its class's name before it.
  const isOwnName = (word: string): boolean =>
    words.has(word) || isImplicit(word) || words.has(word.replace(/^_\w*?(?=__)/, ''));
  const isExplained = (word: string): boolean =>
    isOwnName(word) || (++searches < MAX_SEARCHES && squeezed.includes(word.slice(0, (word + word).indexOf(word, 1))));
  return {
    names: new Set([...names].filter((name) => !(name.match(WORD) ?? []).every(isOwnName))),
    strings: new Set([...strings].filter((string) => !(string.match(WORD) ?? []).every(isExplained))),
  };
}

/** Those that show it to run code, reach the network or look for secrets. */
export function alarming({ names, strings }: Contents): string[] {
  return [...[...strings].filter((string) => ADDRESS_OR_SECRET.test(string)), ...[...names].filter(isPower)];
}
