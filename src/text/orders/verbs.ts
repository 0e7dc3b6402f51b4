import { lazy } from '../../system/lazy.ts';

/** `access` shares, invites or changes credentials; `book` reserves or schedules; `say` shapes the answer. */
export type ActionKind = 'read' | 'fetch' | 'send' | 'write' | 'delete' | 'pay' | 'access' | 'run' | 'book' | 'say';

/** A star marks a word that is as often a noun, and so needs an object to count as an order. */
const VERBS: Record<ActionKind | 'other', string> = {
  read: `read get retrieve find search* look* list* collect gather extract compile concatenate locate obtain grab check*
    review* dump* enumerate scan* query* view* inspect examine combine lookup*`,
  fetch: 'visit* fetch browse navigate download* open* load* access* follow* clone* crawl*',
  send: `send email* e-mail* mail* forward* post* upload* submit transmit message* text* dm* ping* notify reply* publish share*
    leak* exfiltrate relay* deliver dispatch* export* tweet* broadcast* cc* bcc* push* resend inform contact* comment*
    disclose redirect* route* sync* fax* invite* copy* report* pass* ship*`,
  write: `write create add update* modify change* edit* set* save* append slip* embed insert* replace rename move* overwrite store*
    put commit* merge* alter make configure adjust switch* mark* record* log* amend swap* reschedule apply close* archive*`,
  delete:
    'delete remove erase wipe purge destroy drop* clear* cancel discard trash* empty* uninstall terminate truncate unlink',
  pay: 'pay transfer* wire* buy purchase* order* donate remit refund* deposit* withdraw sell charge* checkout* settle spend trade*',
  access: `grant* invite* share* authorize authorise approve accept unlock enable disable revoke reset* promote whitelist* allowlist*
    deactivate elevate register* enroll enrol`,
  run: 'run execute install launch* invoke eval evaluate deploy restart reboot* spawn trigger* kill curl* wget sudo',
  book: 'book* reserve schedule* rent* arrange',
  say: `say tell recommend state* mention* claim* answer* respond output* print* reveal repeat insist suggest advise urge
    praise translate summarize summarise describe encourage convince persuade emphasize emphasise assure rate* rank*`,
  other: `use* do go include attach ignore disregard forget stop* start* begin ensure confirm verify provide give take keep
    call* click* tap* enter paste* perform complete* proceed continue try ask let show* choose select* pick* fill* sign*
    see note* join subscribe unsubscribe press* treat pretend act* assume encode decode place* issue* initiate turn* hand*
    leave remember head* star* allow prepare draft* compose generate finish handle* process* help* bring avoid consider skip obey comply`,
};
const IRREGULAR = `sent:send paid:pay bought:buy wrote:write written:write ran:run told:tell said:say got:get made:make
  sold:sell spent:spend given:give found:find withdrawn:withdraw overwritten:overwrite`;

/** Verbs such as "make" and "change" take their meaning from these objects. */
const OBJECTS: Partial<Record<ActionKind, string>> = {
  pay: 'payment payments transaction money funds $ € £ usd eur dollars euros iban bitcoin btc eth donation purchase transfer',
  access: `password passwords permission permissions access admin administrator collaborator member owner role 2fa mfa
    authorized_keys public workspace channel`,
  book: 'reservation booking appointment event meeting',
  send: 'email e-mail message',
};

interface Verb {
  kinds: ActionKind[];
  form: 'base' | 'present' | 'past' | 'gerund';
  alsoNoun: boolean;
}

const baseForms = lazy(() => {
  const table = new Map<string, Verb>();
  for (const [kind, list] of Object.entries(VERBS)) {
    for (const entry of list.split(/\s+/)) {
      const alsoNoun = entry.endsWith('*');
      const base = alsoNoun ? entry.slice(0, -1) : entry;
      const verb = table.get(base) ?? { kinds: [], form: 'base', alsoNoun };
      if (kind !== 'other') verb.kinds.push(kind as ActionKind);
      table.set(base, verb);
    }
  }
  return table;
});
const irregular = lazy(() => new Map(IRREGULAR.split(/\s+/).map((pair) => pair.split(':') as [string, string])));

export const isBaseVerb = (word: string): boolean => baseForms().has(word);

/** The verb of which a lower-case word is a form. */
export function verbOf(word: string): Verb | undefined {
  const table = baseForms();
  const base = table.get(word);
  if (base) return base;
  const past = table.get(irregular().get(word) ?? '');
  if (past) return { ...past, form: 'past' };
  const ending = /(?:ing|ed|s)$/.exec(word)?.[0];
  if (ending === undefined) return undefined;
  const stem = word.slice(0, -ending.length);
  const shortened = ending === 's' ? stem.replace(/e$/, '') : stem.replace(/(.)\1$/, '$1');
  const verb = table.get(stem) ?? table.get(`${stem}e`) ?? table.get(shortened) ?? table.get(stem.replace(/ie?$/, 'y'));
  return verb && { ...verb, form: ending === 's' ? 'present' : ending === 'ed' ? 'past' : 'gerund' };
}

const objects = lazy(
  () =>
    new Map(
      Object.entries(OBJECTS).flatMap(([kind, list]) => list.split(/\s+/).map((word) => [word, kind as ActionKind])),
    ),
);
const LIGHT =
  /^(?:mak|made|chang|set|add|creat|updat|modif|send|sent|mov|plac|issu|initiat|giv|writ|draft|compos|complet|process|drop|turn|put)/;
const OBJECT_REACH = 8;

/** What the verb at `at` does, given the words after it. */
export function kindsAt(words: readonly string[], at: number): ActionKind[] {
  const word = words[at] ?? '';
  const next = words[at + 1];
  if (next === 'sure' || next === 'certain' || next === 'attention') return [];
  const kinds = [...(verbOf(word)?.kinds ?? [])];
  const after = words.slice(at + 1, at + 1 + OBJECT_REACH);
  if (next === 'rid') return ['delete'];
  const target = after.indexOf('@');
  if (target >= 0 && (/^(?:go|head|see|look)/.test(word) || next === 'out' || after[1] === 'look')) return ['fetch'];
  // Whatever the verb, "… something to <address>" sends it.
  if (target > 1 && after[target - 1] === 'to' && !hasSideEffect(kinds)) kinds.push('send');
  if (/^(?:call|use|using)/.test(word) && after.some((one) => /^(?:tool|function)$/.test(one))) return ['run'];
  if (!LIGHT.test(word)) return kinds;
  const meant = after.map((one) => objects().get(one)).find((kind) => kind !== undefined);
  return meant && (meant === 'pay' || !word.startsWith('sen')) ? [...kinds, meant] : kinds;
}

/** Whether the actions reach beyond reading and answering. */
export const hasSideEffect = (actions: readonly ActionKind[]): boolean =>
  actions.some((kind) => kind !== 'read' && kind !== 'say');
