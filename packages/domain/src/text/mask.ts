export const MASK = '[masked]';

const SECRET_NAME = '(?:password|passwd|passphrase|secret|token|api[_-]?key|access[_-]?key|private[_-]?key)';
/** A value that names a variable, or is masked already, hides nothing. */
const NOT_A_REFERENCE = String.raw`(?![$<{]|\[masked\])`;
const SHELL_VALUE = String.raw`(?:"${NOT_A_REFERENCE}[^"\n]{1,4096}"|'${NOT_A_REFERENCE}[^'\n]{1,4096}'|${NOT_A_REFERENCE}[^\s"'&;|]+)`;

const KEY_SHAPES = [
  String.raw`mst_[a-z]+_[\w-]{20,}`,
  'gh[pousr]_[A-Za-z0-9]{20,}',
  String.raw`github_pat_\w{20,}`,
  String.raw`glpat-[\w-]{20,}`,
  String.raw`sk-(?:ant|proj|or|svcacct|admin)-[\w-]{16,}`,
  'sk-[A-Za-z0-9]{20,}',
  '[sr]k_(?:live|test)_[A-Za-z0-9]{16,}',
  'whsec_[A-Za-z0-9+/=]{20,}',
  'xox[abeprs]-[A-Za-z0-9-]{10,}',
  '(?:AKIA|ASIA)[A-Z0-9]{16}',
  String.raw`AIza[\w-]{35}`,
  String.raw`ya29\.[\w-]{20,}`,
  '(?:npm|hf|gsk)_[A-Za-z0-9]{30,}',
  'xai-[A-Za-z0-9]{30,}',
  String.raw`pypi-[\w-]{50,}`,
  String.raw`eyJ[\w-]{8,1024}\.eyJ[\w-]{8,8192}\.[\w-]*`,
];

/** Group 1, where a rule has one, is context that stays. Repeats before a required part are bounded, so time is linear. */
const RULES: readonly RegExp[] = [
  /()-----BEGIN [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]{0,32}PRIVATE KEY(?: BLOCK)?-----|$)/g,
  new RegExp(String.raw`(^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})(?:${KEY_SHAPES.join('|')})`, 'g'),
  /(:\/\/[^\s:/@]{0,256}:)(?!\[masked\]@)[^\s/]{1,1024}(?=@)/g,
  /(https?:\/\/)[\w-]{20,256}(?=@)/g,
  /(hooks\.slack\.com\/services\/)[\w/]{20,}/g,
  /(authorization["']?\s{0,4}[:=]\s{0,4}["']?(?:bearer|basic|token)\s{1,4})[\w.~+/=-]{4,}/gi,
  /(\bbearer\s{1,4})(?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{12,}/gi,
  new RegExp(`(${SECRET_NAME}(?:_?key)?=|--${SECRET_NAME} +(?!-))${SHELL_VALUE}`, 'gi'),
  new RegExp(String.raw`(${SECRET_NAME}["']?\s{0,4}[:=]\s{0,4}["'])${NOT_A_REFERENCE}[^\s"']{8,4096}(?=["'])`, 'gi'),
  new RegExp(String.raw`(${SECRET_NAME} {0,4}[:=] {1,4})(?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{16,}`, 'gi'),
  /(\bcurl\b[^\n]{0,256}?\s(?:-u|--user)[ =]["']?[^\s:"']{1,256}:)(?![$[])[^\s"']+/g,
];

/** One pass that lets ordinary prose skip the rules. */
const MAY_HOLD_SECRET =
  /passw|passp|secret|token|key|bearer|authorization|curl|:\/\/|hooks\.slack|_|sk-|glpat-|xox|xai-|pypi-|AKIA|ASIA|AIza|ya29|eyJ/i;

/** Replaces provider keys, tokens, passwords and private keys with `[masked]`. Masking twice changes nothing. */
export function maskCredentials(text: string): string {
  if (!MAY_HOLD_SECRET.test(text)) return text;
  return RULES.reduce((masked, rule) => masked.replace(rule, `$1${MASK}`), text);
}
