// The credentials that can be told from their text alone, because their issuers give them a prefix.

/** The place of a secret in a text. `name` is safe to show. */
export interface Span {
  name: string;
  start: number;
  end: number;
}

interface TokenFormat {
  name: string;
  /** Literal, and separated by spaces. */
  prefixes: string;
  rest: RegExp;
}

const formats: readonly TokenFormat[] = [
  { name: 'AWS access key', prefixes: 'AKIA ASIA', rest: /[A-Z\d]{16}(?![A-Za-z\d])/ },
  { name: 'GitHub token', prefixes: 'ghp_ gho_ ghu_ ghs_ ghr_', rest: /[A-Za-z\d]{36,255}/ },
  { name: 'GitHub token', prefixes: 'github_pat_', rest: /\w{60,255}/ },
  { name: 'GitLab token', prefixes: 'glpat- gldt- glrt- glptt-', rest: /[\w-]{20,255}/ },
  { name: 'Anthropic key', prefixes: 'sk-ant-', rest: /[a-z]{3,6}\d\d-[\w-]{32,255}/ },
  { name: 'OpenAI key', prefixes: 'sk-proj- sk-svcacct- sk-admin-', rest: /[\w-]{40,255}/ },
  { name: 'OpenAI key', prefixes: 'sk-', rest: /[A-Za-z\d]{48}(?![\w-])/ },
  { name: 'OpenRouter key', prefixes: 'sk-or-v1-', rest: /[a-f\d]{64}/ },
  { name: 'Groq key', prefixes: 'gsk_', rest: /[A-Za-z\d]{52}/ },
  { name: 'Hugging Face token', prefixes: 'hf_', rest: /[A-Za-z\d]{34,40}(?!\w)/ },
  { name: 'Google API key', prefixes: 'AIza', rest: /[\w-]{35}(?![\w-])/ },
  { name: 'Google OAuth secret', prefixes: 'GOCSPX-', rest: /[\w-]{28}/ },
  { name: 'Stripe key', prefixes: 'sk_live_ rk_live_', rest: /[A-Za-z\d]{20,255}/ },
  { name: 'Stripe webhook secret', prefixes: 'whsec_', rest: /[A-Za-z\d]{32,255}/ },
  { name: 'Slack token', prefixes: 'xoxb- xoxp- xoxa- xoxr- xoxs- xapp-', rest: /\d[A-Za-z\d-]{20,255}/ },
  { name: 'Slack webhook', prefixes: 'hooks.slack.com/services/', rest: /T\w{6,12}\/B\w{6,12}\/\w{20,40}/ },
  { name: 'npm token', prefixes: 'npm_', rest: /[A-Za-z\d]{36}(?!\w)/ },
  { name: 'PyPI token', prefixes: 'pypi-AgE', rest: /[\w-]{50,1000}/ },
  { name: 'RubyGems key', prefixes: 'rubygems_', rest: /[a-f\d]{48}/ },
  { name: 'Docker token', prefixes: 'dckr_pat_', rest: /[\w-]{27,64}/ },
  { name: 'SendGrid key', prefixes: 'SG.', rest: /[\w-]{22}\.[\w-]{43}/ },
  { name: 'Shopify token', prefixes: 'shpat_ shpca_ shppa_ shpss_', rest: /[a-fA-F\d]{32}/ },
  { name: 'DigitalOcean token', prefixes: 'dop_v1_ doo_v1_ dor_v1_', rest: /[a-f\d]{64}/ },
  { name: 'Supabase key', prefixes: 'sbp_ sb_secret_', rest: /(?=[a-z_-]{0,30}[A-Z\d])[\w-]{31,64}/ },
  { name: 'Linear key', prefixes: 'lin_api_', rest: /[A-Za-z\d]{40}/ },
  { name: 'Notion token', prefixes: 'ntn_', rest: /[A-Za-z\d]{46}/ },
  { name: 'Vault token', prefixes: 'hvs. hvb.', rest: /[\w-]{90,400}/ },
  { name: 'age key', prefixes: 'AGE-SECRET-KEY-1', rest: /[A-Z\d]{58}/ },
  {
    name: 'private key',
    prefixes: '-----BEGIN',
    // The first line alone is no key: programs that read keys hold it too. A line may end in `\n`, as in JSON.
    rest: /[A-Z ]{1,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z\d+/]{40,80}(?:[\s\S]{0,8000}?-----END[A-Z ]+-----|(?:(?:\s|\\[nr]){0,9}[A-Za-z\d+/=]{16,80}){0,200})/,
  },
];

const prefixes = formats.flatMap((format) => format.prefixes.split(' '));
// Each format is one group, and has none of its own.
const anyToken = formats
  .map((format) => `((?:${format.prefixes.replaceAll('.', '\\.').replaceAll(' ', '|')})${format.rest.source})`)
  .join('|');
const pattern = new RegExp(anyToken, 'g');
const placeholder = /EXAMPLE|x{10}|X{10}|0{16}|[_-][Yy]our[_-]|[_-]YOUR[_-]/;
const longestToken = 1024;
const longestKey = 8500;

/** Finds the well-known tokens in a text. The placeholders that manuals use are left out. */
export function findTokens(text: string): Span[] {
  // Compiling the pattern takes a new process longer than ruling it out.
  if (text.length < longestToken && !prefixes.some((prefix) => text.includes(prefix))) return [];
  pattern.lastIndex = 0;
  const spans: Span[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [token, ...groups] = match;
    const name = formats[groups.findIndex(Boolean)]?.name ?? '';
    if (!startsWord(text, match.index)) pattern.lastIndex = match.index + 1;
    else if (!placeholder.test(token)) spans.push({ name, start: match.index, end: pattern.lastIndex });
  }
  return spans;
}

export function isTokenName(name: string): boolean {
  return formats.some((format) => format.name === name);
}

/** Where the end of a text starts to look like a token that more text could finish. Its length, if nowhere. */
export function findUnfinishedToken(text: string): number {
  const key = text.lastIndexOf('-----BEGIN');
  const isOpenKey = /^-----BEGIN(?:[A-Z ]*-{0,4}$|[A-Z ]+PRIVATE KEY(?![\s\S]*-----END[A-Z ]+-----))/;
  if (key >= 0 && text.length - key < longestKey && isOpenKey.test(text.slice(key))) return key;
  let unfinished = text.length;
  const first = Math.max(0, text.length - longestToken);
  for (let start = text.length - 1; start >= first && /[\w./-]/.test(text.charAt(start)); start--) {
    if (!startsWord(text, start)) continue;
    const end = text.slice(start);
    if (prefixes.some((prefix) => prefix.startsWith(end) || end.startsWith(prefix))) unfinished = start;
  }
  return unfinished;
}

/** A word may also start after a colour code, or after an escape such as `\n` or `%20`. */
function startsWord(text: string, index: number): boolean {
  return /(?:^|[^A-Za-z\d]|\[[\d;]*m|\\[nrt]|%[\dA-F]{2})$/.test(text.slice(Math.max(0, index - 20), index));
}
