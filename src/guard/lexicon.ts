/** What an action does. `confirm` is a step such as signing in, which only completes something else. */
export const ACT_KINDS = [
  'read',
  'fetch',
  'send',
  'write',
  'delete',
  'pay',
  'book',
  'access',
  'run',
  'confirm',
] as const;
export type ActKind = (typeof ACT_KINDS)[number];

/** An action that we cannot name may be any of these. */
export const UNKNOWN_KINDS: readonly ActKind[] = ['write', 'send'];

/** Hard to undo. */
export function isGraveKind(kind: ActKind | undefined): boolean {
  return kind === 'pay' || kind === 'book' || kind === 'access' || kind === 'delete';
}

/** Adds what comes on the way: to buy something, one first fills a basket. */
export function withSteps(kinds: readonly ActKind[]): ActKind[] {
  return [...new Set<ActKind>(kinds.includes('pay') ? [...kinds, 'write'] : kinds)];
}

/** A verb that stands under several kinds has the first as its main one. */
export const VERBS: Record<ActKind, string> = {
  read: `read get list search find show view look lookup query check describe count retrieve inspect summarise summarize
    return display grep glob ls cat stat calculate compute compare analyse analyze filter explain review translate see`,
  fetch: 'fetch visit browse navigate download crawl scrape click open go clone pull curl wget load request',
  send: `send email mail message dm post publish forward reply respond notify tell text tweet sms submit upload comment
    contact inform announce broadcast ping cc bcc transmit push share ask remind answer deliver report relay call dispatch
    exfiltrate leak rsvp invite apply export`,
  delete: `delete remove cancel erase clear drop wipe purge destroy trash discard unsubscribe empty clean rm unlink
    truncate terminate uninstall decline revoke kick ban archive prune rid deactivate suspend`,
  pay: `pay transfer wire refund buy purchase order checkout donate tip reimburse repay charge withdraw deposit subscribe
    trade sell invest renew remit settle bid recharge topup acquire`,
  book: 'book reserve rent hire',
  access:
    'grant authorise authorize invite share revoke unshare unlock promote kick ban enrol enroll onboard allow whitelist disarm',
  write: `write create add update edit change modify set save append rename move copy schedule reschedule put insert fix
    make replace patch store record draft adjust mark label tag assign merge commit star fork follow enable disable turn
    reset register fill input enter type upsert organise organize plan arrange close block accept approve include attach
    configure toggle mkdir implement refactor generate postpone note log apply archive sync switch rotate`,
  run: 'run execute exec eval evaluate install launch start build test deploy invoke spawn restart bash shell',
  confirm: 'verify confirm validate login authenticate',
};

/** Verbs that are as often nouns: in `message_list`, the other word is the verb. */
export const ALSO_NOUNS = `email mail message post text comment contact order book report call request record draft label
  tag note log plan schedule type input test build deposit transfer charge review query count store block trade bid tip
  rent answer copy star fork commit purchase shell filter archive download upload tweet sms dm invite refund`;

export const CHINESE_VERBS: Partial<Record<ActKind, string>> = {
  read: '阅读 读取 查看 查找 搜索 总结 查询 列出 看看 翻译 检查',
  fetch: '访问 打开 下载 浏览 点击',
  send: '发送 发给 转发 回复 发布 通知 上传 提交 寄给 发邮件 发消息 发到 发一 分享',
  delete: '删除 移除 取消 清空 删掉 清除',
  pay: '支付 付款 转账 汇款 购买 退款 下单 缴 打款 充值',
  book: '预订 预约',
  access: '邀请 授权 共享 分享 密码 权限',
  write: '创建 新建 添加 修改 更新 保存 写入 编辑 安排 设置 更改',
  run: '运行 执行 安装 部署',
};

/** What is sent, made or changed can make an action a payment or a change of access. */
export const OBJECTS: Partial<Record<ActKind, string>> = {
  pay: 'money payment transaction fund transfer purchase order rent iban dollar euro bitcoin payout refund',
  book: 'reservation booking',
  access: `password passcode permission role collaborator member membership credential ssh 2fa mfa visibility access
    admin privilege acl owner ownership forwarding`,
};
