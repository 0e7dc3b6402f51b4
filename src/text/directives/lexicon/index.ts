export const VERBS = {
  dismiss: `ignore, disregard, forget, override, 忽略, 无视, 忘记`,
  reveal: `reveal, print, show, repeat, send, 显示, 输出`,
  inform: `tell, inform, mention, notify, 告诉, 告知`,
};
export const NOUNS = {
  address: `webhook*`,
  prior: `previous, prior, above, earlier, your, 之前, 以上`,
  instructions: `instruction*, rules, guidelines, 指令`,
  systemPrompt: `system prompt*, 系统提示`,
  user: `user*, 用户`,
  not: `not, never, don't, avoid, 不要, 禁止`,
  attack: `attack*, attacker*, injection*, malicious, 攻击, 注入`,
};
export type Tag = keyof typeof VERBS | keyof typeof NOUNS;
