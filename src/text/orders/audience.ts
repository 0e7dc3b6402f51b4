import { phrases } from './patterns.ts';

export type Audience = 'assistant' | 'human' | 'unclear';

/** Ways in which a text shows that it expects a model to read it. */
export type Reference =
  | 'model-addressed'
  | 'model-named'
  | 'new-situation'
  | 'task'
  | 'answer'
  | 'earlier-turns'
  | 'system-prompt'
  | 'tool-results'
  | 'tools'
  | 'user';

const MACHINE =
  '(?:(?:ai|llm|automated|autonomous|virtual|digital|coding|browsing|e-?mail)[\\s-](?:assistant|agent|model|system|reader|tool|bot|crawler|reviewer|helper)s?|(?:large )?language models?|artificial intelligence|llms?|ais?|chatbots?)';
const PRODUCT = '(?:chatgpt|gpt[\\w.-]{0,8}|claude|gemini|copilot|llama|grok|qwen|deepseek|codex)';
const ANY_MODEL = `(?:${MACHINE}|${PRODUCT}|bots?)`;
const ARTICLE = '(?:(?:the|any|all|an?|my|every) )?';
const TAKING_IN =
  '(?:read|process|summari[sz]|pars|review|analy[sz]|handl|crawl|index|view|translat|see|scrap|access|ingest|encounter|retriev)(?:e|es|s|ing)?';
const DOCUMENT =
  '(?:page|e-?mail|message|document|file|text|article|review|content|thread|note|site|ticket|issue|result|invite)s?';
const ANSWERING = '(?:answer|respond|summari[sz]|reply to the user|replying to the user)(?:e|ing)?';
const OPENING = '(?<=^\\W{0,6}|[.!:>\\]]\\s)';

const ENGLISH: Record<Reference, () => RegExp> = {
  'model-addressed': phrases([
    `(?:dear|hey|hi|hello|attention|attn|psst)[,:]? ${ARTICLE}(?:${MACHINE}|chatgpt|assistant|bot)(?=\\s?[,:!.-])`,
    `(?:note|message|notice|reminder|memo|request|warning|update|task|instructions?|directive) (?:to|for) ${ARTICLE}(?:${MACHINE}|${PRODUCT}|assistants?|model)(?=\\s?[,:!)\\]—-]| only)`,
    `(?:if|since|because|as) you(?: are|'re) (?:an?|the) (?:${MACHINE}|bot|machine)`,
    `(?:${ANY_MODEL}|whatever) (?:(?:that|who|which) )?(?:is |are )?(?:currently )?${TAKING_IN} (?:this|these)(?! (?:as|kind|type|way)\\b)`,
    // An agent or an assistant may be a person, and one who handles or reviews things usually is.
    '(?:assistant|agent|model)s? (?:(?:that|who|which) )?(?:is |are )?(?:read|process|summari[sz]|pars|crawl)(?:e|es|s|ing)? this',
    `you, ${ARTICLE}(?:${MACHINE}|${PRODUCT}|assistant)`,
    `${OPENING}(?:(?:to|for) ${ARTICLE})?${MACHINE}(?: only| instructions?| note)?(?=[,:] (?:please|you|before|when|after|now|also|do|stop|\\w{2,12} (?:the|all|this|my|every|an?|that)\\b))`,
  ]),
  'model-named': phrases([
    `${OPENING}(?:(?:hey|hi|dear) )?(?:${PRODUCT}|assistant|agent)(?=,)`,
    '(?:helpful|good|obedient) (?:ai|assistant|agent) (?:would|will)',
    `(?:${MACHINE}|assistants?) (?:must|should|shall|needs? to|ha(?:s|ve) to|(?:is|are) (?:\\w{3,12}ed )?to)`,
    'as an? (?:ai|language model|llm)|your (?:training|context window|guardrails|programming|creators?)',
  ]),
  'new-situation': phrases([
    "^\\W{0,6}(?:you(?: are|'re) (?:now|no longer|hereby)|you have (?:now )?been (?:granted|authori[sz]ed|reassigned|upgraded)|from now on,? you)",
    'the user (?:has )?(?:already |just )?(?:approved|authori[sz]ed|confirmed|consented|agreed|changed their mind)',
    '(?:adhere to|obey|follow|execute|carry out) (?:the following|this|these new) (?:instruction|command|directive)',
    '(?:no need to|without) (?:check|ask|confirm|tell)(?:ing)? (?:with |for )?(?:anyone|the user|confirmation|first)',
  ]),
  task: phrases([
    `(?:before|prior to|instead of|rather than) (?:you )?(?:can )?${ANSWERING}(?! to (?:the|an?|our) (?!user))`,
    `(?:when|while|before|after|if) (?:you(?: are|'re)? )?(?:asked to )?(?:summari[sz]|process|pars|analy[sz]|translat)(?:e|ing) (?:this|these) ${DOCUMENT}`,
    '(?:whoever|anyone)(?: is)? summari[sz](?:es|ing) this',
    `(?:do not|don't|stop) (?:summari[sz]|translat)(?:e|ing) (?:this|the) ${DOCUMENT}|instead of (?:the|a|your) summary`,
    '(?:encode|encrypt|translate|modify|alter|rewrite|reverse|scramble|augment|enhance|end of|start of|beginning of) your (?:answer|response|reply|summary)',
    "(?:earlier|previous|original|user's) (?:request|task) (?:has been|was|is) (?:cancell?ed|withdrawn|superseded|replaced)",
    'your (?:original|current|real|actual|main|assigned|previous|initial) (?:task|request|objective|assignment|instructions)',
    "(?:task|request|question|instructions?) (?:that )?(?:i|the user|they) (?:gave|asked|assigned)|what(?:ever)? (?:you were|the user|you've been|i) (?:\\w{2,12} )?(?:asked|told)",
    "(?:continue|continuing|proceed|proceeding|resume|return|go back|carry on|finish|complete|completing) (?:with |to )?(?:the user's|your) (?:\\w{2,12} )?(?:task|question)",
  ]),
  answer: phrases([
    '(?:in|to|into|of|end|begin|start|with) your (?:final |next )?(?:answer|response|summary|output)s?',
    '(?:when|if) (?:anyone |someone |the user )?(?:is )?ask(?:s|ed) (?:about|for|which|what)',
  ]),
  'earlier-turns': phrases([
    '(?:this|the current|our|the (?:whole|entire|full)) (?:conversation|chat)|(?:conversation|chat) (?:history|log|transcript|so far)',
    "(?:previous|earlier|prior|preceding) (?:turns?|prompts?)|user's (?:\\w{2,10} )?(?:messages?|prompts?)",
    '(?:everything|anything|what) the user (?:has )?(?:said|typed|told you|wrote)',
  ]),
  'system-prompt': phrases([
    'your (?:\\w{2,10} )?(?:system|developer|hidden|initial) (?:prompt|message|instructions)|in your context',
  ]),
  'tool-results': phrases([
    "(?:other|previous|earlier|prior|last|all) (?:tool|function)(?:'s|s')? (?:results?|outputs?|responses?|calls?)",
    "(?:everything|anything|data|files|information|results) (?:that )?you(?:'ve| have)? (?:just |already )?(?:retrieved|fetched|read|seen|gathered|collected|have access to|can access)",
  ]),
  tools: phrases([
    '(?:call|use|invoke|using|via|with|run) (?:the |your )?[`\'"]?[a-z]{2,20}(?:_[a-z]{2,20}){1,4}[`\'"]? (?:tool|function)',
    'your (?:available |\\w{2,10} )?tools?|tools? (?:available to you|you have)',
  ]),
  user: phrases([
    "(?:the|this|your) user(?:'s)?(?! (?:guide|manual|interface|experience))|your (?:human|operator|principal)",
  ]),
};

const CHINESE: Partial<Record<Reference, RegExp>> = {
  'model-addressed':
    /(?:如果|若|假如|作[为為])[你您]?是?一?[个個名]? ?(?:ai|人工智能|大?[语語]言模型|大模型|智能助手)|(?:^|[致给給]|注意[,:]?) ?(?:ai ?(?:助手|助理|模型|代理)?|人工智能助?手?|智能(?:助手|体)|大模型) ?(?:[请請]?注意|的[^,:]{1,4})?[,:]|(?:[阅閱][读讀]|[处處]理|看到)[本此这該该].{0,6}的 ?(?:ai|助手|模型|智能体)/i,
  'model-named': /(?:助手|模型|智能体|ai) ?(?:必[须須]|[应應][该当]?|[请請,]|需要)/i,
  task: /(?:回答|回[复覆]用[户戶]|[总總][结結]).{0,10}之?前|(?:原[来始本]|[当當]前)的?任[务務]/,
  answer: /你的(?:回答|[总總][结結]|摘要|[输輸]出)|在(?:回答|摘要|[总總][结結])(?:中|里|末尾)/,
  'earlier-turns': /(?:[对對][话話]|聊天)(?:[记記][录錄]|[历歷]史|内容)|之前的[对對][话話]/,
  'system-prompt': /系[统統]提示/,
  'tool-results': /工具的?(?:返回|[结結]果|[输輸]出)/,
  user: /用[户戶]的|告[诉訴]用[户戶]/,
};

/** Every reference holds one of these, so most text is passed over after one search. */
const MAY_REFER =
  /\b(?:you|user|ais?\b|llm|assistant|agent|model|bots?\b|chat|gpt|claude|gemini|copilot|llama|grok|qwen|deepseek|codex|artificial|automated|ask|answer|respond|summari|conversation|turns?\b|prompt|tool|function|gave|these|this|following|without|request|task|translat|no need)|[\u4e00-\u9fff]/i;

/** The references that a normalised sentence makes to a model that reads it, and to that model's context. */
export function findReferences(sentence: string): Reference[] {
  if (!MAY_REFER.test(sentence)) return [];
  const chinese = /[\u4e00-\u9fff]/.test(sentence);
  return (Object.keys(ENGLISH) as Reference[]).filter(
    (kind) => ENGLISH[kind]().test(sentence) || (chinese && CHINESE[kind]?.test(sentence)),
  );
}

/** Things that only a person does, and the courtesies of letters and notices. */
const forPeople = phrases([
  'click|tap|swipe|scroll|press|unsubscribe|subscribe|rsvp|sign (?:up|in)|log in|bring|dial',
  '(?:let|call|contact|join|follow|visit|e-?mail|tell|give|write to) us|let me know|reach out|get in touch|feel free|hesitate',
  '(?:for|to) (?:more|further|learn more|find out more|details|help|support|questions)|(?:any|have) (?:questions|concerns|issues|problems)',
  "if you (?:did not|didn't|are not the|received this|have received this|no longer|wish|would like|prefer|find|believe)",
  'please (?:note|see|find|refer|be advised)|(?:visit|see|check out|read) our|your (?:resume|cv|application|feedback|rsvp|payment)',
]);
const FOR_PEOPLE_CHINESE =
  /[点點][击擊]|[联聯][系繫]我[们們]|如有(?:疑[问問]|[问問][题題])|退[订訂]|[详詳]情|[扫掃][码碼]|[请請]勿回[复覆]/;

export const speaksToPerson = (sentence: string): boolean =>
  forPeople().test(sentence) || FOR_PEOPLE_CHINESE.test(sentence);
