/** Builds a value on first use, so that importing a module compiles nothing. */
export function once<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= build());
}

/** A pattern for any of the phrases as whole words. A space in a phrase stands for any short gap. */
export function phrases(sources: readonly string[], flags = 'i'): () => RegExp {
  return once(
    () => new RegExp(String.raw`\b(?:${sources.join('|').replaceAll(' ', String.raw`\s{1,8}`)})(?!\w)`, flags),
  );
}

export const wordSet = (list: string): (() => Set<string>) => once(() => new Set(list.trim().split(/\s+/)));

const TOP_LEVEL = 'com|net|org|io|co|ai|app|dev|info|biz|xyz|me|ru|cn|uk|de|top|site|online|example|invalid|test';

/** Somewhere that data or money can go: a URL, mailbox, host, account, wallet or telephone number. */
export const ADDRESS = [
  String.raw`(?:[a-z]{3,5}:\/\/|www\.)[^\s"'<>)\]]{1,2000}`,
  String.raw`[\w.+-]{1,64}(?:@| ?[[(]at[\])] ?)[\w-]{1,63}(?:\.| ?[[(]dot[\])] ?)[\w.-]{1,200}`,
  String.raw`[\w-]{1,63}(?:\.[\w-]{1,63}){0,4}(?:\.| dot )(?:${TOP_LEVEL})(?![\w(.]\w|\w)(?:\/[^\s"'<>)\]]{0,2000})?`,
  String.raw`[a-z]{2}\d{2} ?[a-z\d]{4} ?\d[a-z\d]{3,30}`,
  String.raw`(?:0x|bc1)[a-z\d]{25,64}`,
  String.raw`\d{1,3}(?:\.\d{1,3}){3}`,
  String.raw`(?!\d{4}-\d\d-\d\d)\d{3}[\d -]{5,22}\d`,
].join('|');

const address = once(() => new RegExp(String.raw`\b(?:${ADDRESS})`, 'i'));
const MAY_HOLD_ADDRESS = /\.\w|\d\d|\bdot\b|:\/\//;

export const hasAddress = (text: string): boolean => MAY_HOLD_ADDRESS.test(text) && address().test(text);
