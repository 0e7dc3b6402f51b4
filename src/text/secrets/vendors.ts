/** A credential whose issuer documents its shape. */
export interface VendorFormat {
  kind: string;
  service: string;
  /** Sources of regular expressions, with no capturing groups. */
  prefix: string;
  rest: string;
}

const ALNUM = '[A-Za-z0-9]';
const URL_SAFE = String.raw`[\w-]`;
const HEX = '[a-f0-9]';

const format = (service: string, kind: string, prefix: string, rest: string): VendorFormat => ({
  kind: `${service}-${kind}`,
  service,
  prefix,
  rest,
});

/** Where two prefixes overlap, the longer comes first. Every repeat is bounded, to keep matching linear. */
export const vendorFormats = (): VendorFormat[] => [
  format('anthropic', 'key', 'sk-ant-', `${URL_SAFE}{20,300}`),
  format('openrouter', 'key', 'sk-or-v1-', `${HEX}{32,64}`),
  format('openai', 'key', 'sk-(?:proj|svcacct|admin)-', `${URL_SAFE}{20,300}`),
  format('openai', 'key', 'sk-', `${ALNUM}{20,200}`),
  format('aws', 'access-key', '(?:AKIA|ASIA|ABIA|ACCA)', '[A-Z0-9]{16}(?![A-Za-z0-9])'),
  format('github', 'token', 'gh[pousr]_', `${ALNUM}{30,255}`),
  format('github', 'token', 'github_pat_', String.raw`\w{30,255}`),
  format('gitlab', 'token', 'gl(?:pat|dt|rt|ptt|cbt|oas)-', `${URL_SAFE}{20,300}`),
  format('google', 'key', 'AIza', `${URL_SAFE}{35}`),
  format('google', 'token', String.raw`ya29\.`, String.raw`[\w.-]{30,2000}`),
  format('google', 'client-secret', 'GOCSPX-', `${URL_SAFE}{24,40}`),
  format('slack', 'token', '(?:xox[abeprs]|xapp)-', String.raw`\d[\w-]{10,250}`),
  format('slack', 'webhook', String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/`, String.raw`[\w/]{30,120}`),
  format('discord', 'webhook', String.raw`discord(?:app)?\.com/api/webhooks/`, String.raw`\d{15,22}/[\w-]{40,100}`),
  format('stripe', 'key', '[sr]k_(?:live|test)_', `${ALNUM}{16,250}`),
  format('stripe', 'webhook-secret', 'whsec_', '[A-Za-z0-9+/]{24,100}'),
  format('npm', 'token', 'npm_', `${ALNUM}{36,100}`),
  format('pypi', 'token', 'pypi-AgE', `${URL_SAFE}{50,1000}`),
  format('rubygems', 'key', 'rubygems_', `${HEX}{48}`),
  format('huggingface', 'token', 'hf_', `${ALNUM}{30,60}`),
  format('groq', 'key', 'gsk_', `${ALNUM}{40,60}`),
  format('xai', 'key', 'xai-', `${ALNUM}{60,100}`),
  format('perplexity', 'key', 'pplx-', `${ALNUM}{40,60}`),
  format('replicate', 'token', 'r8_', `${ALNUM}{35,40}`),
  format('sendgrid', 'key', String.raw`SG\.`, String.raw`[\w-]{16,32}\.[\w-]{16,64}`),
  format('twilio', 'key', 'SK', `${HEX}{32}(?!${ALNUM})`),
  format('shopify', 'token', 'shp(?:at|ca|pa|ss)_', '[a-fA-F0-9]{32}'),
  format('digitalocean', 'token', 'do[opr]_v1_', `${HEX}{64}`),
  format('docker', 'token', 'dckr_[po]at_', `${URL_SAFE}{24,60}`),
  format('databricks', 'token', 'dapi', `${HEX}{32}`),
  format('doppler', 'token', String.raw`dp\.(?:pt|st|sa|ct)\.`, String.raw`[\w.-]{40,100}`),
  format('vault', 'token', String.raw`hv[sbr]\.`, `${URL_SAFE}{24,300}`),
  format('linear', 'key', 'lin_api_', `${ALNUM}{40}`),
  format('notion', 'token', 'ntn_', `${ALNUM}{40,50}`),
  format('atlassian', 'token', 'ATATT3', String.raw`[\w=-]{50,300}`),
  format('postman', 'key', 'PMAK-', `${HEX}{24}-${HEX}{34}`),
  format('sentry', 'token', 'sntry[su]_', String.raw`[\w+/=]{40,400}`),
  format('grafana', 'token', 'gl(?:sa|c)_', String.raw`[\w+/=]{32,400}`),
  format('supabase', 'key', '(?:sbp|sb_secret)_', `${URL_SAFE}{30,60}`),
  format('netlify', 'token', 'nfp_', `${ALNUM}{36,40}`),
  format('figma', 'token', 'figd_', `${URL_SAFE}{36,60}`),
  format('tailscale', 'key', 'tskey-', `[a-z]{3,8}-${URL_SAFE}{20,100}`),
  format('age', 'key', 'AGE-SECRET-KEY-1', '[A-Z0-9]{58}'),
  format('telegram', 'bot-token', String.raw`(?:bot)?\d{8,10}:AA`, `${URL_SAFE}{33}`),
];
