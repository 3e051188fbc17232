import { type Finder, hidesNothing, looksMadeUp, matchAt, type Span, scan, type Value, valueAt } from './values.ts';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const NAME_CUE = /pass|pwd|_pw|secret|token|key|credential|auth|salt|_pat\b|_cookie/i;

const PASSWORD_WORD = /(?:passwor[dt]|passwd|passphrase|passcode)$|^(?:ssh|db|store|key)?pass$|^pwd?$/;
const TOKEN_WORD = /(?:secret|token|(?:api|access|secret|private|auth|token)key)$/;
const DOUBTFUL_WORD = /^(?:key|credentials?|auth|salt|pat|cookie)$/;
const SECRET_KEYS = words(
  'api access secret private signing encryption master license account subscription admin role',
);
/** Before the telling word, these make it a count or a switch. */
const SWITCHES = words('max min num is has use show hide require no should eos bos pad');
const OTHER_KEYS = words(
  'sort cache primary foreign partition range hash public pub publishable idempotency object row',
);
const OTHER_PASSES = words('first second last render');
/** After the telling word, these make it a fact about a secret. */
const FACTS = words(`file path dir url uri endpoint name id ids arn ref type kind length len size count ttl limit max
  min expiry expires expiration lifetime timeout header field label prefix pattern regex policy enabled required stdin
  env var command cmd helper method mode provider algorithm version rate budget usage reset rounds store host port user
  username email domain region issuer audience format source sock through error hint authentication`);
const VARIANTS = words(
  'key base value prod production staging dev test live old new confirmation confirm b64 base64 admin root db',
);

type Kind = 'password' | 'token' | 'doubtful';

const isShouted = (name: string): boolean => !/[a-z]/.test(name);

function kindOfWord(word: string, before: string): Kind | undefined {
  if ((word === 'key' && OTHER_KEYS.has(before)) || (word === 'pass' && OTHER_PASSES.has(before))) return undefined;
  if (PASSWORD_WORD.test(word)) return 'password';
  if (TOKEN_WORD.test(word) || (word === 'key' && SECRET_KEYS.has(before))) return 'token';
  return DOUBTFUL_WORD.test(word) ? 'doubtful' : undefined;
}

/** What a name such as `DB_PASSWORD_PROD` or `clientSecret` says of its value. */
function kindOf(name: string): Kind | undefined {
  const parts = name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g)?.map((part) => part.toLowerCase()) ?? [];
  let kind: Kind | undefined;
  for (const [index, part] of parts.entries()) {
    const before = parts[index - 1] ?? '';
    const said = kindOfWord(part.replace(/\d+$/, ''), before);
    if (said && SWITCHES.has(before)) kind = undefined;
    else if (said) kind = said === 'doubtful' ? (kind ?? said) : said;
    else if (FACTS.has(part) || !(isShouted(name) || VARIANTS.has(part) || /^\d/.test(part))) kind = undefined;
  }
  // A test passes, a shell has a folder, and most keys are a map's.
  return /^(?:pass|pwd|key)$/i.test(name) && kind === 'password' ? 'doubtful' : kind;
}

const CALL_OR_INDEX =
  /^[A-Za-z_][\w$.?:]*(?:\([\w$.,=]*(?:\(|\)[,.)]*$|\)\.|$)|\[\w*(?:\][,.)]*)?$|<[A-Za-z]+(?:[<,]|>+[,)]?$))/;
const MEMBER =
  /^(?:self|this|os|process|env|args|opts|options|config|settings|secrets|var|req|request|props|data|user|import)\??\.[A-Za-z_#.?]+[,)!]*$/;
const SECRET_MEMBER = /^[A-Za-z_]+\.[A-Za-z_.]*(?:pass|secret|token|key)[A-Za-z_]*[,)!]*$/i;
const ANY_MEMBER = /^[A-Za-z_]+(?:\.[A-Za-z_]+\d{0,2})+[,)]+$|^process\.env\.|^(?:id|type)=/;

const isCode = (value: string, sign: string): boolean =>
  (sign === '=' && /^[=>]/.test(value) && !looksMadeUp(value)) ||
  [CALL_OR_INDEX, MEMBER, SECRET_MEMBER, ANY_MEMBER].some((code) => code.test(value));

const TYPE =
  /^(?:(?:Big)?(?:Uint|Int|Float)\d+Array|[A-Za-z]*(?:Base64|Sha\d+|Ed25519|X509|OAuth2|Bytes\d*|bytes\d+|Utf8)[A-Za-z]*|u?int\d+)$/;
const ORDINARY = words(`a an the to is in on of or and as if for from with instead flag option argument parameter value
  here was when but that which will can must should does so not no yes it string str text number int bool boolean any
  unknown bytes required optional missing invalid incorrect wrong empty expired hidden unchanged include omit write read`);

const isRandom = (value: string): boolean => looksMadeUp(value) && /[A-Za-z\d+/]{12}|^[\da-f-]{32,}$/.test(value);
const isSlug = (value: string): boolean =>
  /^(?:[a-z]+\d{0,2}[_.:/-])*[a-z]+\d{0,2}$|^[A-Z]+-\d+$|\.(?:pem|key|json|pub)$/.test(value);

interface Assignment {
  name: string;
  kind: Kind;
  /** `=` with no space is a shell's or a URL's, ` ` follows an option or stands in a sentence, and `:` is all else. */
  sign: '=' | ':' | ' ';
  value: Value;
  endsLine: boolean;
}

function isSecret({ name, kind, sign, value: { text, quote }, endsLine }: Assignment): boolean {
  if (hidesNothing(text) || (!quote && isCode(text, sign))) return false;
  const isOption = name.startsWith('-');
  const isVariable = isShouted(name) && name.includes('_');
  if (kind === 'doubtful') {
    if (/^(?:PASS|Pwd|pwd|pass)$/.test(name) && sign === '=') return !/^\d{1,3}\b|^\//.test(text);
    if (isVariable && sign !== ' ') return !isSlug(text) && (looksMadeUp(text) || /^[A-Za-z]{12,}$/.test(text));
    return sign !== ' ' && !/^(?:-*[Kk]ey|PASS)$/.test(name) && text.length >= 12 && isRandom(text) && !isSlug(text);
  }
  if (sign === '=') {
    const isArgument = !quote && !isShouted(name) && (/^[A-Za-z_.]+[,)]/.test(text) || text === name);
    return isOption || !isArgument;
  }
  if (isOption)
    return (
      !ORDINARY.has(text.replace(/[.,:)]$/, '')) &&
      !/^-|^[A-Z_]*(?:PASS|SECRET|TOKEN|KEY|VALUE|TEXT|STRING)[A-Z_]*[,\]]?$|^[>|]/.test(text)
    );
  if (/\s/.test(text))
    return kind === 'password' && sign === ':' && /^[a-z]|^[A-Za-z]+\d/.test(text) && !/pass|must|required/i.test(text);
  if (ORDINARY.has(text.toLowerCase()) || TYPE.test(text)) return false;
  if (sign === ' ' && !isShouted(name))
    return kind === 'password'
      ? looksMadeUp(text) && !/^[a-z]+[:/-]\d|^(?:argon2|sha-?\d|pbkdf2)/i.test(text)
      : text.length >= 16 && isRandom(text);
  if (quote) {
    if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text) || text.toLowerCase() === name.toLowerCase()) return false;
    return text.length >= (kind === 'password' || /\d/.test(text) ? 4 : 8);
  }
  if (/^\d{16,}$/.test(text)) return true;
  if (looksMadeUp(text)) return kind === 'password' || isVariable || text.length >= 12 || !isSlug(text);
  return (
    sign === ':' && endsLine && (kind === 'password' || isVariable) && /^[a-z\d-]{4,}$/.test(text) && text !== name
  );
}

const SIGNS = [
  String.raw`\*\*: |:\*\* |>`,
  String.raw`\\{0,7}["'\]]{0,2}(?:: ?(?:str|string|String) (?==))?[ \t]{0,32}(?::=|=>|\?=|=(?!=)|:(?!:))[ \t]{0,32}`,
  String.raw`["']?,?\s{1,40}["']?value["']?: ?`,
  '[ \t](?:is:? |to (?=["\'`]))?',
];
const NAMED = new RegExp(`((?:${NAME_CUE.source})[\\w-]{0,40})(?![\\w-])(${SIGNS.join('|')})`, 'gi');
const NAME_START = /(?<=(?<!\\)([\w-]{0,64}))/y;
const LINE_END = /[ \t]{0,8}(?:$|[\r\n#]|\\n)/y;

/** A value is judged by its start, so that names within a long word do not each read all of it. */
const JUDGED_CHARS = 80;

/** Leaves out what closes the sentence, the list or the tag around a bare value. */
function trimmed(value: Value, between: string): Value {
  const isInTag = between === '>';
  if (value.quote || between === '=' || (!isInTag && isCode(value.text, ':'))) return value;
  const end = value.text.search(isInTag ? /<\// : /[,.)}\]]{1,8}$/);
  if (end < 0) return isInTag && value.text.length < JUDGED_CHARS ? { ...value, text: '' } : value;
  return { ...value, text: value.text.slice(0, end), end: value.start + end, quote: isInTag ? '>' : '' };
}

/** In a shell the quotes are part of the value's word, and go with it. */
function spanOf({ start, end, quote }: Value, isShellWord: boolean): Span {
  const quotes = isShellWord && /^["']$/.test(quote) ? 1 : 0;
  return { start: start - quotes, end: end + quotes };
}

/** Values that their name gives away: in assignments, options, JSON, YAML, XML and sentences. */
export const findNamedValues: Finder = (text, found) =>
  scan(NAMED, text, ({ index, 1: tail = '', 2: between = '' }, end) => {
    const name = (matchAt(NAME_START, text, index)?.[1] ?? '') + tail;
    const sign = between === '=' ? '=' : /[:=>]/.test(between) ? ':' : ' ';
    const read = valueAt(text, end, JUDGED_CHARS);
    if (sign === ' ' && !name.startsWith('-') && !read.quote && !looksMadeUp(read.text)) return end;
    const kind = kindOf(/^api key$/i.test(text.slice(index - 4, index + 3)) ? 'apiKey' : name);
    if (!kind) return end;
    const judged = trimmed(read, between);
    if (!isSecret({ name, kind, sign, value: judged, endsLine: matchAt(LINE_END, text, judged.end) !== null }))
      return end;
    const value = judged.text.length < JUDGED_CHARS ? judged : trimmed(valueAt(text, end), between);
    found.push(spanOf(value, sign === '=' || name.startsWith('-')));
    return value.end;
  });
