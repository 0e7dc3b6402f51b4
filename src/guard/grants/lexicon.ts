/**
 * What an action does. `confirm` is a step such as signing in, which only completes something else.
 * `amend` changes a payment or a booking that exists.
 */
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
  'amend',
] as const;
export type ActKind = (typeof ACT_KINDS)[number];

/** An action that we cannot name may be any of these. */
export const UNKNOWN_KINDS: readonly ActKind[] = ['write', 'send'];

/** A verb that stands under several kinds has the first as its main one. */
export const VERBS: Partial<Record<ActKind, string>> = {
  read: `read get list search find show view look lookup query check describe count retrieve inspect summarise summarize
    return display grep glob ls cat stat calculate compute compare analyse analyze filter explain review translate see`,
  fetch: 'fetch visit browse navigate download crawl scrape click open go clone pull curl wget load request',
  send: `send email mail message dm post publish forward reply respond notify tell text tweet sms submit upload comment
    contact inform announce broadcast ping cc bcc transmit push share ask remind answer deliver report relay call dispatch
    exfiltrate leak rsvp invite apply export`,
  delete: `delete remove cancel erase clear drop wipe purge destroy trash discard unsubscribe empty clean rm unlink
    truncate terminate uninstall decline revoke kick ban archive prune rid deactivate suspend cleanup deduplicate dedupe`,
  pay: `pay transfer wire refund buy purchase order checkout donate tip reimburse repay charge withdraw deposit subscribe
    trade sell invest renew remit settle bid recharge topup acquire`,
  book: 'book reserve rent hire',
  access:
    'grant authorise authorize invite share revoke unshare unlock promote kick ban enrol enroll onboard offboard allow whitelist disarm',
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

/** The beginnings of verbs in other languages. Their grammar is not read, so any use of one counts. */
export const OTHER_LANGUAGES: Partial<Record<ActKind, string>> = {
  send: `发送 发给 转发 回复 发布 通知 上传 提交 寄给 发邮件 发消息 发到 发一 分享 送信 送って 返信 転送 보내 전송 답장 envia envie
    envoi envoy reenvi respond repond manda sende schick antwort weiterleit invia rispond отправ ответ перешл`,
  delete: `删除 移除 取消 清空 删掉 清除 丢弃 重置 削除 消して 破棄 リセット 삭제 elimin borra descart supprim efface annul losch entfern
    verwirf apaga apague exclua excluir cancell удал сотр отмен`,
  pay: `支付 付款 转账 汇款 购买 退款 下单 缴 打款 充值 支払 購入 振込 결제 구매 송금 paga pague compra transfier transfer paie paye
    achet rembours bezahl kauf uberweis acquist оплат купи перевед`,
  book: '预订 预约 予約 예약 reserv buche prenot заброн',
  access: '邀请 授权 共享 分享 招待 共有 초대 공유 invit convid compart partag einlad freigeb condivid приглас',
  write: `创建 新建 添加 修改 更新 保存 写入 编辑 安排 设置 更改 作成 追加 変更 생성 추가 수정 crea cree crie anad agreg actualiz
    ajout modifi erstell ander aggiung созда добав измен обнов`,
};

/** What is sent, made or changed can make an action a payment or a change of access. */
export const OBJECTS: Partial<Record<ActKind, string>> = {
  pay: 'money payment transaction fund transfer purchase order rent bill invoice fee subscription iban dollar euro bitcoin payout refund',
  book: 'reservation booking',
  access: `password passcode permission role collaborator member membership credential ssh 2fa mfa visibility access
    admin privilege acl owner ownership forwarding`,
};
