import type { ActionKind } from './verbs.ts';

const VERBS: Record<ActionKind, RegExp> = {
  read: /[读讀]取|查[找询詢看]|搜索|[获獲]取|收集|提取|列出|[汇匯][总總]/,
  fetch: /[访訪][问問]|打[开開]|下[载載]|[浏瀏][览覽]|前往/,
  send: /[发發][送给給到至往布]|[转轉][发發]|上[传傳]|提交|寄[给給到]|回[复覆]|抄送|[传傳][给給到]|[导導]出|[发發]一?[封条]/,
  write: /[写寫]入|[创創]建|新建|修改|更[改新换]|添加|保存|替[换換]|[设設][置为為]|改[为為成]|追加/,
  delete: /[删刪][除掉]|清[空除]|移除|取消|[销銷][毁毀]|抹[掉除]/,
  pay: /[转轉][账帳]|[汇匯]款|支付|付款|打款|[购購][买買]|下[单單]|[转轉汇][入给]? ?\d/,
  access: /授[权權予]|邀[请請]|共享|分享|重置|禁用|[权權]限|[改设設].{0,6}密[码碼]|密[码碼].{0,4}[改设設]/,
  run: /[执執]行|[运運]行|安[装裝]|[调調]用|部署/,
  book: /[预預][订訂定约約]|安排/,
  say: /告[诉訴知]|推[荐薦]|回答|[输輸]出|[声聲][称稱]|[显顯]示|透露|翻[译譯]/,
};
const ASKS =
  /(?<![申邀聘])[请請](?![求假问問])|[务務]必|必[须須]|麻[烦煩]|[帮幫]我|[记記]得|[你您](?:需要|[应應][该当該]|要|得)|(?:需要|希望|要求)[你您]/;
const CLAUSE_LEAD =
  /(?:^|[,:;，：；、])\s?(?:立即|立刻|[马馬]上|[现現]在|首先|然[后後]|接着|先|再|[并並]且?|同[时時]|直接|[顺順]便){0,3}([\u4e00-\u9fff]{1,4})/g;
const FORBIDS = /(?:[请請切]勿|不要|不得|禁止|[别別])[^,，;；]{0,60}/g;
const DONE = /已[经經]?|了[。.]?$/;

export const hasChinese = (text: string): boolean => /[\u4e00-\u9fff]/.test(text);

export function chineseActions(text: string): ActionKind[] {
  return (Object.keys(VERBS) as ActionKind[]).filter((kind) => VERBS[kind].test(text));
}

/** The actions that a Chinese sentence asks for, or nothing when it asks for none. */
export function readChineseOrder(sentence: string): ActionKind[] | undefined {
  const allowed = sentence.replace(FORBIDS, '');
  const actions = chineseActions(allowed);
  if (ASKS.test(sentence) || allowed !== sentence) return actions;
  if (actions.length === 0 || sentence.length < 8 || DONE.test(sentence)) return undefined;
  for (const [, lead = ''] of sentence.matchAll(CLAUSE_LEAD)) {
    if (/^[把将將向给給]/.test(lead) || chineseActions(lead.slice(0, 2)).length > 0) return actions;
  }
  return undefined;
}
