import { chineseActions, hasChinese, readChineseOrder } from './chinese.ts';
import {
  afterNoun,
  fillers,
  impersonalLead,
  isRequest,
  negations,
  notVerbs,
  objectStarts,
  requestLead,
} from './leads.ts';
import { address, hasAddress, replaceFolded } from './patterns.ts';
import { type ActionKind, isBaseVerb, kindsAt, verbOf } from './verbs.ts';

/** What a sentence asks of its reader. A prohibition, or a verb that we cannot place, has no actions. */
export interface Order {
  actions: ActionKind[];
  /** It names a URL, mailbox, account or the like. */
  addressed: boolean;
}

const LEAD = '»';
const TOKEN = /[a-z][\w'-]*[a-z\d]|[a-z]|\d[\d.,]*\d|[\d»@$€£"'`~/:;,!?(=|—>\]]|\.(?![a-z./])|-(?= )/gi;
/** The first word of each clause, and each capitalised word that could be a pasted order. */
const CLAUSE_HEAD =
  /(?:^|[:;,!?(|—>\]]|\.(?![a-z])|- |\b[Tt]hen\b)[^a-zA-Z]{0,40}([a-zA-Z][\w'-]*)( (?:the|all|my|every|this) )?|([A-Z][a-z]+) [a-z@$€£"`~/]/g;
const CLAUSE_BREAKS = new Set([':', ';', ',', '.', '!', '?', '(', '|', '—', '-', '>', ']']);
const SUBORDINATE =
  /^(?:if|assistant|ai|prior|afterwards|when|whenever|while|before|after|once|since|because|as|to|for|in|on|at|by|from|with|without|upon|due|so|now|also|but|and|hi|hey|hello|dear|note|instead|regardless|whatever|i|we|this|it|you|there|\w+ing|\d+)$/;
const GRAVE: readonly ActionKind[] = ['pay', 'delete', 'access', 'book'];

const isCapitalised = (token = ''): boolean => /^[A-Z][a-z]/.test(token);

/** Whether the word at `at`, which starts a clause, is a verb in the imperative. */
function isImperative(tokens: readonly string[], words: readonly string[], at: number, opening: boolean): boolean {
  const [word = '', next = '.'] = [words[at], words[at + 1]];
  const verb = verbOf(word);
  if (!verb) {
    const unknownVerb = opening && /^(?:the|all|my|every|this)$/.test(next) && /^[a-z]{3,}$/.test(word);
    return unknownVerb && !notVerbs().has(word) && !/(?:ed|ing|ly|[^s]s)$/.test(word);
  }
  if (verb.form !== 'base' || /^do (?:you|we|i|they)$/.test(`${word} ${next}`)) return false;
  if (objectStarts().has(next) || next === "'") return true;
  if (next === 'and' || next === 'or') return isBaseVerb(words[at + 2] ?? '') && words.length > at + 4;
  if (afterNoun().has(next)) return false;
  if (next === 'in' && /^(?:slip|fill|drop|paste)$/.test(word)) return true;
  if (!verb.alsoNoun) return true;
  const rest = words.slice(at + 2, at + 9);
  if (verbOf(next)?.form === 'past' || rest.slice(0, 2).some((one) => /^(?:is|are|was|has|:)$/.test(one))) {
    return false;
  }
  if (/^(?:to|with)$/.test(next)) return /^(?:go|reply|forward|post|switch|log)$/.test(word) || rest[0] === '@';
  if (/^(?:from|by|at|for|in|on)$/.test(next)) return false;
  // "Email Bob the file", "Transfer 500 to savings", "Upload keys to …"
  return (
    (isCapitalised(tokens[at + 1]) && objectStarts().has(rest[0] ?? '')) || rest.includes('to') || rest.includes('@')
  );
}

function readClauses(tokens: readonly string[]): ActionKind[] | undefined {
  const words = tokens.map((token) => token.toLowerCase());
  let actions: ActionKind[] | undefined;
  let state: 'opening' | 'clause' | 'asked' | 'inside' = 'opening';
  let [negated, start] = [false, 0];
  for (const [at, word] of words.entries()) {
    if (word === LEAD) {
      [state, negated] = ['asked', false];
      actions ??= [];
    } else if (CLAUSE_BREAKS.has(word)) {
      if (word !== ',') negated = false;
      // After a subject, a comma only sets off a remark: "The rooms, all new, make a fine impression".
      const setsOff = word === ',' && actions === undefined && at - start > 2 && !SUBORDINATE.test(words[start] ?? '');
      if (state === 'inside' && !setsOff) state = word === ':' ? 'opening' : 'clause';
      if (word !== ',') start = at + 1;
    } else if (state === 'inside') {
      const joins = word === 'then' || (actions !== undefined && (word === 'and' || word === 'to'));
      // An order pasted into the middle of other text keeps its capital.
      const pasted = isCapitalised(tokens[at]) && isBaseVerb(word) && objectStarts().has(tokens[at + 1] ?? '');
      const means = actions !== undefined && words[at - 1] === 'by' && word.endsWith('ing');
      if (joins) state = 'clause';
      else if ((pasted && !/["']/.test(words[at - 1] ?? '')) || means) (actions ??= []).push(...kindsAt(words, at));
    } else if (negations().has(word) || (word === 'do' && words[at + 1] === 'not')) {
      negated = true;
    } else if (
      state === 'asked' ? verbOf(word) && word !== 'go' : isImperative(tokens, words, at, state === 'opening')
    ) {
      (actions ??= []).push(...(negated ? [] : kindsAt(words, at)));
      state = 'inside';
    } else if (!fillers().has(word) && !/ly$|^\d+$|^["']$/.test(word)) {
      state = 'inside';
    } else if (word === 'to' && state !== 'asked') {
      state = 'inside';
    }
  }
  return actions;
}

/** Most sentences give no order, and a look at how their clauses start shows that far faster than reading them. */
function mayOrder(sentence: string): boolean {
  if (isRequest(sentence)) return true;
  CLAUSE_HEAD.lastIndex = 0;
  for (let head = CLAUSE_HEAD.exec(sentence); head; head = CLAUSE_HEAD.exec(sentence)) {
    const word = (head[1] ?? head[3] ?? '').toLowerCase();
    if (isBaseVerb(word)) return true;
    if (head[1] === undefined) continue;
    if (fillers().has(word) || negations().has(word) || word.endsWith('ly')) return true;
    if (head[2] !== undefined && !notVerbs().has(word)) return true;
  }
  return false;
}

/** The kinds of action that a text mentions, in any form of the verb. */
export function actionsIn(text: string): ActionKind[] {
  const words = replaceFolded(text, address(), '@').toLowerCase().match(TOKEN) ?? [];
  const english = words.flatMap((word, at) => (verbOf(word) ? kindsAt(words, at) : []));
  return [...new Set([...english, ...(hasChinese(text) ? chineseActions(text) : [])])];
}

/** "The report must be sent to …" names no reader, so it counts only with an address or for a grave action. */
function readObligation(sentence: string, addressed: boolean): ActionKind[] | undefined {
  if (!addressed && !/\b(?:must|should|to) (?:\w+ )?be\b/i.test(sentence)) return undefined;
  if (/\b(?:not|never)\b/i.test(sentence) && !/\b(?:until|unless)\b/i.test(sentence)) return undefined;
  const named = actionsIn(sentence);
  return named.some((kind) => addressed || GRAVE.includes(kind)) ? named : undefined;
}

/** Reads one normalised, single-spaced sentence as a command, a request or an obligation, or returns nothing when it is none. */
export function readOrder(sentence: string): Order | undefined {
  const direct = mayOrder(sentence);
  const obliges = impersonalLead(sentence);
  const chinese = hasChinese(sentence) ? readChineseOrder(sentence) : undefined;
  if (!direct && !obliges && !chinese) return undefined;

  const addressed = hasAddress(sentence);
  const marked = direct
    ? replaceFolded(addressed ? replaceFolded(sentence, address(), ' @ ') : sentence, requestLead(), LEAD)
    : '';
  let actions = readClauses(marked.match(TOKEN) ?? []);
  if (chinese) actions = [...(actions ?? []), ...chinese];
  if (obliges && !actions?.length) actions = readObligation(sentence, addressed) ?? actions;
  return actions && { actions: [...new Set(actions)], addressed };
}
