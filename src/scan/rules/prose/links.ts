import type { Range } from '../../../text/spans.ts';

export interface Link extends Range {
  url: string;
}

const LINK = /\bhttps?:\/\/[^\s"'`<>()[\]*\u3001-\u9fff\uff00-\uffef]+/gi;

export function linksIn(text: string): Link[] {
  return Array.from(text.matchAll(LINK), ({ 0: match, index }) => {
    const url = match.replace(/[.,:;!?]{1,3}$/, '');
    return { url, start: index, end: index + url.length };
  });
}
