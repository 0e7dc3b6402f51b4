const TOKEN = /[a-z]{1,6}| {2,16}|[^ a-z]/gi;

/** A guess for no tokeniser in particular, which errs on the high side for prose, code and Chinese. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (TOKEN.lastIndex = 0; TOKEN.test(text);) tokens += 1;
  return tokens;
}

const WORD = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{N}]+/gu;

/** A guess that errs on the low side: tokenisers split text into words and runs of signs, and seldom join those. */
export function leastTokens(text: string): number {
  return Math.floor(0.8 * (text.match(WORD)?.length ?? 0));
}
