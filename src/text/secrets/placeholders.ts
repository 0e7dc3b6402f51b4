const REFERENCE = /^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*(?:$|\W)|\$[a-z_][a-zA-Z_]*$|\$\d$|\$env:|%\w+%$|%[s(]|[{<[`]|#\{)/;
const LOOKUP = /^(?:process\.env|import\.meta|os\.(?:environ|getenv)|(?:op|vault|secret|env):|arn:aws:)/i;
const STAND_IN =
  /(?:^|[^a-z])(?:your|example|sample|dummy|fake|placeholder|redacted|insert|replace|todo|here)(?:$|[^a-z])/i;
const FILLER = /x{4}|X{4}|\*{3}|\.{3}|…|•|EXAMPLE|^your|^change[-_]?(?:me|it|this)$/;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str(?:ing)?|number|bool(?:ean)?|int|any|unknown|required|optional|await|async|function|new|include|omit|same-origin)$/i;
const NAMES_ITSELF =
  /^(?:my|the|some|test|new|api|access|auth)?[-_ ]?(?:api[-_]?)?(?:pass(?:word)?|secret|token|key)$/i;
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET|PASSWORD|PASS)$/;

/** Whether a value stands in for a secret (`$TOKEN`, `<your key>`, `sk-xxxx`) and is not one. */
export function isPlaceholder(value: string): boolean {
  return [REFERENCE, LOOKUP, STAND_IN, FILLER, KEYWORD, NAMES_ITSELF, VARIABLE_NAME].some((form) => form.test(value));
}

/** The same for a value in a vendor's format, whose random part may spell a short word by chance. */
export function isVendorPlaceholder(value: string): boolean {
  return /x{8}|0{16}|example|placeholder|[-_]your[-_]/i.test(value);
}
