import { phrases } from './patterns.ts';

export type Audience = 'assistant' | 'human' | 'unclear';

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

export const speaksToPerson = (sentence: string): boolean => forPeople(sentence) || FOR_PEOPLE_CHINESE.test(sentence);
