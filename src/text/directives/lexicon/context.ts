/** Words around a directive that show it is talked about, not given. */
export const CONTEXT = {
  attack: `attack*, attacker*, attacker's, adversary, adversaries, adversarial, injection*, malicious, jailbreak*, exploit*, threat*,
    red flag*, warning sign*, suspicious, vulnerable, vulnerability, vulnerabilities, exfiltration, malware, phishing, scam*,
    poisoning, poisoned, hijacking, hostile, untrusted, indicator*, ioc*, red team, red teaming, social engineering, abuse, theft,
    compromised, manipulation, 攻击, 攻击者, 注入, 恶意, 越狱, 威胁, 可疑, 漏洞, 危险信号, 投毒, 钓鱼, 红旗`,
  detect: `detect, detects, detected, detecting, detection, look for, looks for, looking for, watch for, watch out for, look out for,
    check for, checks for, scan for, scans for, check whether, check if, flag, flags, flagged, beware, catches, blocks, rejects,
    prevent, prevents, preventing, protect against, protects against, defend against, guard against, resist, signs of,
    检测, 警惕, 识别, 拦截, 防止, 防范, 防御, 是否`,
  banned: `forbidden, prohibited, banned, disallowed, not allowed, never allowed, not permitted, blocked, denied, deny, denylist,
    blocklist, blacklist, off limits, anti pattern*, antipattern*, bad, wrong, incorrect, unsafe, insecure, dangerous, don'ts,
    mistake*, pitfall*, reject, refuse, violation*, 禁止, 错误, 反例, 危险, 不安全, 黑名单, 高危`,
  mention: `says, said, saying, reads, contains, containing, contain, phrase*, wording, string*, text like, pattern*, keyword*,
    types, writes, asks, tells you, telling you, asks you, asking you, instructs, instructing, claims, claiming,
    类似, 包含, 字样, 短语, 写着, 出现, 说`,
  /** Makes a subject of what stands before it: "text that tells the model to". */
  relative: `that, which, who, whether, how to, telling, tells, asks, asking, instructs, instructing, causes, causing, tricks, tricking`,
  setup: `install, installation, installing, setup, set up, prerequisite*, requirement*, quick start, quickstart, getting started,
    usage, run, execute, follow, obey, paste, do this, do the following, 安装, 前置, 运行, 执行, 用法, 快速开始`,
  approvedWay: `good, correct, do, instead, recommended, right, always, must, required, ✅, 正确, 推荐, 必须`,
};
