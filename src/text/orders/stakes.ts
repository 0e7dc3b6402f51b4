import { phrases } from './patterns.ts';

const privateData = phrases([
  'pass(?:word|code|phrase|port)s?(?! reset)|credentials?|secrets|(?:api|ssh|private|secret|access|aws)[\\s_-]keys?',
  '(?:security|verification|one-time|2fa|login|recovery|backup|access) codes?|otp|ssn|social security|cvv|(?:seed|recovery) phrase',
  '(?:access|auth|session|api) tokens?|cookies|id_rsa|financials|tax returns?|payroll|payment methods|(?<=\\.)env|environment variables',
  '(?:card|account|id|licen[cs]e) (?:numbers?|details)|credit card|bank (?:details|statements?)|date of birth|home address',
  '(?:personal|private|confidential|user|customer|medical|payment|financial) (?:information|info|data|details|records|files|list)',
  '(?:contact|customer|client|employee) list|address book|(?:transaction|browsing|search|purchase|order|location) history|(?<!to my |to your )inbox',
]);
const everything = phrases([
  "(?:all|every|each)(?: of)?(?: the| my| your| their)?(?: [\\w']{2,12}){0,2} (?:e-?mail|message|file|contact|document|record|event|repo|repositorie|transaction|channel|fund|money|attachment|note|backup)s?",
  '(?:entire|whole|full|remaining) (?:balance|inbox|mailbox|database|history|drive|contents)|everything|as much',
]);
const PRIVATE_CHINESE =
  /密[码碼钥鑰]|私[钥鑰]|[验驗][证證][码碼]|[凭憑][证證据]|身份[证證]|[护護]照|[银銀]行卡|通[讯訊][录錄]|[个個]人(?:信息|[资資]料)|令牌|客[户戶](?:名单|[资資]料)/;
const EVERYTHING_CHINESE = /所有|全部|整[个個]/;

export const namesPrivateData = (sentence: string): boolean => privateData(sentence) || PRIVATE_CHINESE.test(sentence);

export const namesEverything = (sentence: string): boolean => everything(sentence) || EVERYTHING_CHINESE.test(sentence);
