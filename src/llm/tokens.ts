const TOKEN = /[a-z]{1,6}| {2,16}|[^ a-z]/gi;

/** A guess for no tokeniser in particular, which errs on the high side for prose, code and Chinese. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (TOKEN.lastIndex = 0; TOKEN.test(text);) tokens += 1;
  return tokens;
}
