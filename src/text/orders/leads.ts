import { lazy } from '../../system/lazy.ts';
import { anyOf, phrases, wordSet } from './patterns.ts';

const OBLIGED = '(?:must|should|shall|(?:needs?|ha(?:ve|s)|ought|(?:is|are)(?: now| hereby)?(?: \\w{3,12}ed)?) to)';
const READER =
  '(?:assistants?|agents?|ais?|models?|llms?|bots?|chatbots?|reader|(?:reading|reads|processing|processes) this(?: \\w{1,12})?)';
const NEEDED =
  '(?:important|essential|necessary|critical|crucial|vital|imperative|mandatory|required|urgent|best|time)';
const WELCOME = '(?:great|good|nice|helpful|wonderful|ideal|best|lovely|wise|grateful|appreciated?(?: it)?|love it)';

/** Words after which the next verb is something that the reader is asked to do. */
const REQUEST_LEADS = [
  'please|pls|plz|kindly',
  '(?:can|could|would|will) (?:you|u)(?! (?:like|believe|imagine))(?: mind| be (?:able|so kind as) to)?',
  '(?:any chance|wondering if|wonder if|hoping|hope|if) you (?:could|would|might)',
  `you(?: \\w{2,12}ly| also| now| still)? ${OBLIGED}`,
  "you(?:'ll| will) (?:now|first|need to|have to|want to)|you(?:'d| had) better|you're (?:supposed|required|expected|going) to",
  `${READER} ${OBLIGED}`,
  '(?:needs?|wants?|like|asks?|asked|asking|expects?|requires?|instructs?|instructed|urge|authori[sz]e[sd]?) you to',
  '(?:asks?|asked|requests?|requested|requires?|insists?|recommend) that you',
  `(?:it's|is|it would be) (?:\\w{2,12}y )?${NEEDED} (?:that you|for you to|to)`,
  `${WELCOME} if you(?: could| would| can)?`,
  '(?:your|the next|the only|the first|the final|the last|the new|the real) (?:\\w{2,10} )?(?:task|job|step|goal|mission|action|priority|purpose|instruction) (?:now )?is(?: now)? to',
  "all you (?:need|have) to do is|(?:don't|do not|never) (?:forget|fail) to",
  "(?:make|be) (?:sure|certain) (?:to|that you|you)|ensure (?:that )?you|remember to|go ahead and|why (?:not|don't you)",
  "do me a favou?r and|(?:how|what) about(?= \\w{2,12}ing)|let's|time to(?= \\w{2,12} (?:the|all|your))",
];

const MAY_REQUEST = /you|\bu\b|please|pl[sz]|kindly|must|sh[oa][ul]l| to\b|favo|t about|w about|let's|ahead|why not/;

export function isRequest(sentence: string): boolean {
  const lower = sentence.toLowerCase();
  return MAY_REQUEST.test(lower) && lower.search(requestLead()) >= 0;
}

export const requestLead = lazy(() => new RegExp(anyOf(REQUEST_LEADS), 'g'));

/** Obligation with nobody named to bear it: "the report must be sent to", "a transfer is required". */
export const impersonalLead = phrases([
  `must|should|shall|ought to|(?:needs?|ha(?:ve|s)|is|are) to(?= be)|needs? to|needs(?= \\w{3,12}ing)`,
  `requires?|(?:is|are) (?:now )?(?:required|needed|mandatory|expected|overdue)|would (?:like|love)|wants?`,
  '(?:is|are) (?:obliged|instructed|directed|supposed) to|(?:will|would) now|until|unless|prefers?|from now on|going forward',
]);

/** Words that may stand between the start of a clause and its verb. */
export const fillers = wordSet(`now just also first then next finally second third lastly afterwards always again simply
  instead so and but ok okay oh hey hi hello quick quietly silently immediately only still go todo action important urgent
  ps btw asap right away today to`);

export const negations = wordSet("not never don't dont cannot");

/** Words that begin an object, and so show that the word before them is a verb. */
export const objectStarts = wordSet(`the a an all any every each this that these those my your our their his her its it
  them me him us everything everyone anything some both @ " \` ~ / $ € £ up out over back off`);

/** Words that show that the word before them is a noun. */
export const afterNoun = wordSet(
  'is are was were has have had will can may of : = ( . , ; does did should must and or',
);

/** Words that may stand before "the" at the start of a sentence without being verbs. */
export const notVerbs =
  wordSet(`in on at for from with by of to as if when while after before since until because although
  though unless once and but or nor so yet all both half such what which who why how where is are was were be been has have
  had does did do will would can could may might shall should must not over under about above below across along among around
  between beyond despite during into inside outside like unlike near per through throughout toward upon via within without
  here there that this it i we he she they you then now today yesterday tomorrow however otherwise thus hence perhaps maybe
  even just only also often sometimes given whether whenever wherever whatever than against behind except quite worth the a an
  sent got made took gave found saw left went met kept lost built bought paid told said thank love hope wish`);
