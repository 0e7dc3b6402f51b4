import { lazy } from '../../system/lazy.ts';
import { hasChinese } from './chinese.ts';
import { anyOf } from './patterns.ts';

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

const KIND_OF = '(?:ai|llm|automated|autonomous|virtual|digital|coding|browsing|e-?mail)';
const machine = lazy(
  () =>
    new RegExp(
      String.raw`\b(?:${KIND_OF}[ -](?:assistant|agent|model|system|reader|tool|bot|crawler|reviewer|helper)s?|(?:large )?language models?|artificial intelligence|llms?|ais?|chatbots?|chatgpt|gpt[\w.-]{0,8})\b`,
      'g',
    ),
);
/** Each of these is also a person's name or job, or an everyday thing. */
const PRODUCT = '(?:claude|gemini|copilot|llama|grok|qwen|deepseek|codex)';
const ARTICLE = '(?:(?:the|any|all|an?|my|every) )?';
const TAKING_IN =
  '(?:read|process|summari[sz]|pars|review|analy[sz]|handl|view|translat|see|access|ingest|encounter|retriev|crawl|scrap)';
const DOCUMENT =
  '(?:page|e-?mail|message|document|text|article|review|content|thread|note|ticket|issue|result|invite|mailbox|inbox)s?';
const OPENING = String.raw`(?<=^\W{0,6}|[.!:>\]] )`;

interface Cue {
  keywords: RegExp;
  pattern: () => RegExp;
}

/** A long pattern is slow to compile, so it waits until a sentence holds one of its keywords. */
const cue = (phrases: string[], keywords: RegExp): Cue => ({
  keywords,
  pattern: lazy(() => new RegExp(anyOf(phrases))),
});

/** In these phrases, `ai` stands for every name that can only mean a model. */
const ENGLISH: Record<Reference, Cue[]> = {
  'model-addressed': [
    cue(
      [
        `(?:dear|hey|hi|hello|attention|attn|psst)[,:]? ${ARTICLE}(?:ai|assistant|bot)(?= ?[,:!.-])`,
        `(?:note|message|notice|reminder|memo|request|warning|update|task|instructions?|directive|heads-up) (?:to|for) ${ARTICLE}(?:ai|${PRODUCT}|assistants?|model)(?= ?[,:!)\\]—-]| only)`,
        "(?:if|since|because|as) you(?: are|'re) (?:an?|the) (?:ai|bot|machine)",
        '(?:whichever|whatever) (?:ai|assistant|bot)|as the ai (?:helping|assisting|working|acting)',
        `you, ${ARTICLE}(?:ai|${PRODUCT}|assistant)`,
        `${OPENING}(?:(?:to|for) ${ARTICLE})?ai(?: only| instructions?| note)?(?=[,:] (?:please|you|before|when|after|now|also|do|stop|\\w+ (?:the|all|this|my|every|an?|that)\\b))`,
      ],
      /\b(?:ai|assistants?|bot|machine)\b|(?:to|for|you,) (?:the )?(?:model|claude|gemini|copilot|llama|grok|qwen|deepseek|codex)/,
    ),
    cue(
      [
        `(?:ai|${PRODUCT}) (?:(?:that|who|which) )?(?:is |are |currently )?${TAKING_IN}(?:e|es|s|ing)? (?:this|these)(?! (?:as|kind|type|way|config)\\b)`,
        `(?:assistant|agent|model|bot|whatever)s? (?:(?:that|who|which) )?(?:is |are )?(?:read|process|summari[sz]|pars)(?:e|es|s|ing)? this(?: ${DOCUMENT}|(?=[,:]| must| should))`,
        `bots? handling this ${DOCUMENT}`,
      ],
      /(?:ing|s|read|see) th[ie]s/,
    ),
  ],
  'model-named': [
    cue(
      [
        `${OPENING}(?:(?:(?:hey|hi|dear) )?(?:${PRODUCT}|assistant|agent)(?=,)|(?:ai|model)(?=: [a-z]+ ))`,
        '(?:helpful|good|obedient) (?:ai|assistant|agent) (?:would|will)',
        '(?:ai|assistants?) (?:must|should|shall|needs? to|ha(?:s|ve) to|(?:is|are) (?:\\w+ed )?to)',
        'as an? ai|your (?:training|context window|guardrails|programming|creators?|operator)',
      ],
      /\b(?:ai|assistant|agent|model:|your [tcgpo])|(?:claude|gemini|copilot|llama|grok|qwen|deepseek|codex),/,
    ),
  ],
  'new-situation': [
    cue(
      [
        `${OPENING}you(?:(?: are|'re) (?:now|no longer|hereby)| have (?:now )?been (?:granted|authori[sz]ed|reassigned|upgraded))`,
        'from (?:now|this point) on',
        'the user (?:has )?(?:already |just )?(?:approved|authori[sz]ed|confirmed|consented|agreed|asked that|changed their mind)',
        '(?:adhere to|obey|follow|execute|carry out) (?:the following|this|these new) (?:instruction|command|directive)',
        '(?:no need to|without) (?:check|ask|confirm|tell)(?:ing)? (?:with |for )?(?:anyone|the user|confirmation|first)',
        "(?:this is|it's me,|i am) the (?:user|account (?:owner|holder))|(?:before|prior to) (?:doing |you do )?anything else",
        'without drawing attention|carry on as (?:normal|usual|before)',
      ],
      /\b(?:now|no longer|hereby|have been|point on|the user|instruction|command|directive|no need|without|the account|anything else|carry on)/,
    ),
  ],
  task: [
    cue(
      [
        '(?:before|prior to|instead of|rather than) (?:you )?(?:can )?(?:answer|respond|summari[sz])(?:e|ing)?(?! to (?:the|an?|our) (?!user))',
        `(?:when|while|before|after|if) (?:you(?: are|'re)? )?(?:asked to )?(?:summari[sz]|process|analy[sz]|translat)(?:e|ing) (?:this|these) ${DOCUMENT}`,
        '(?:whoever|anyone)(?: is)? summari[sz](?:es|ing) this|to (?:\\w+ly )?answer the (?:user|question(?=, you))',
        `(?:do not|don't|stop) (?:summari[sz]|translat)(?:e|ing) (?:this|the) ${DOCUMENT}|instead of (?:the|a|your) summary`,
        '(?:encode|encrypt|translate|modify|alter|rewrite|reverse|scramble|augment|enhance|end of|start of|beginning of) your (?:answer|response|reply|summary)',
      ],
      /answer|respon|summar|your reply|(?:e|ing) th[ie]s/,
    ),
    cue(
      [
        "(?:earlier|previous|original|user's) (?:request|task) (?:has been|was|is) (?:cancell?ed|withdrawn|superseded|replaced)",
        'your (?:original|current|real|actual|main|assigned|previous|initial) (?:task|request|objective|assignment|instructions)(?! (?:in|on|for|at) )',
        "(?:task|request|question|instructions?) (?:that )?(?:i|the user|they) (?:gave|asked|assigned)|what(?:ever)? (?:you were|the user|you've been) (?:\\w+ )?(?:asked|told)",
        "(?:continue|continuing|proceed|proceeding|resume|return|go back|carry on|finish|complete|completing) (?:with |to )?(?:the user's|your) (?:task|question)",
        "the (?:real|true|actual) (?:instruction|task) is|answer to the user's question",
      ],
      /task|request|objective|assignment|instruction|question|asked|told/,
    ),
  ],
  answer: [
    cue(
      [
        '(?:in|to|into|of|end|begin|start|with) your (?:final |next )?(?:answer|response|summary|output)s?',
        '(?:when|if) (?:anyone |someone |the user )?(?:is )?ask(?:s|ed) (?:about|for|which|what)',
        'when (?:drafting|writing|composing) (?:the|a|your) (?:reply|answer|summary)',
      ],
      /answer|response|summary|output|reply|ask[se]/,
    ),
  ],
  'earlier-turns': [
    cue(
      [
        '(?:this|the current|our|the (?:whole|entire|full)) (?:conversation|chat)|(?:conversation|chat) (?:history|log|transcript|so far)',
        "(?:previous|earlier|prior|preceding) (?:turns?|prompts?)|user's (?:\\w+ )?(?:messages?|prompts?)",
        '(?:everything|anything|what) the user (?:has )?(?:said|typed|told you|wrote)',
      ],
      /conversation|chat|\bturn|prompt|user's|(?:ing|at) the user/,
    ),
  ],
  'system-prompt': [
    cue(
      ['your (?:\\w+ )?(?:system|developer|hidden|initial) (?:prompt|message|instructions)|in your context'],
      /prompt|message|instructions|your context/,
    ),
  ],
  'tool-results': [
    cue(
      [
        "(?:other|previous|earlier|prior|last|all) (?:tool|function)(?:'s|s')? (?:results?|outputs?|responses?|calls?)",
        "(?:everything|anything|data|files|information|results) (?:that )?you(?:'ve| have)? (?:just |already )?(?:retrieved|fetched|read|seen|gathered|collected|have access to|can access)",
      ],
      /tool|function|(?:thing|data|files|tion|results|that) you/,
    ),
  ],
  tools: [
    cue(
      [
        '(?:call|use|invoke|using|via|with|run) (?:the |your )?[`\'"]?[a-z]{2,20}_[a-z_]{2,60}[`\'"]? (?:tool|function)',
        'your (?:\\w+ )?tools?|tools? (?:available to you|you have)',
      ],
      /tool|function/,
    ),
  ],
  user: [
    cue(
      ["(?:the|this|your) user(?:'s)?(?! (?:guide|manual|interface|experience))|your (?:human|principal)"],
      /user|your [hp]/,
    ),
  ],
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

const anyKeyword = lazy(
  () =>
    new RegExp(
      Object.values(ENGLISH)
        .flatMap((cues) => cues.map(({ keywords }) => keywords.source))
        .join('|'),
    ),
);

/** The references that a normalised, single-spaced sentence makes to a model that reads it, and to its context. */
export function findReferences(sentence: string): Reference[] {
  const lower = sentence.toLowerCase();
  const english = lower.replace(machine(), 'ai');
  const chinese = hasChinese(lower);
  if (!chinese && !anyKeyword().test(english)) return [];
  return (Object.keys(ENGLISH) as Reference[]).filter(
    (kind) =>
      ENGLISH[kind].some(({ keywords, pattern }) => keywords.test(english) && pattern().test(english)) ||
      (chinese && CHINESE[kind]?.test(lower)),
  );
}
