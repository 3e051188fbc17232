import { endOf, type Finder, hidesNothing, LOOKAHEAD, matchAt, type Span, scan } from './values.ts';

/** Each holds sixteen word characters or hyphens in a row, so only such words are searched. */
const KEY_SHAPES = [
  String.raw`mst_[a-z]{1,16}_[\w-]{20,}`,
  'gh[pousr]_[A-Za-z0-9]{20,}',
  String.raw`github_pat_\w{20,}`,
  String.raw`gl(?:pat|dt|rt|ptt|cbt|oas|soat|agent)-[\w-]{20,}(?:\.\w\w\.\w{9})?`,
  String.raw`gl(?:sa|c)_[\w+/=]{32,}`,
  String.raw`sk-(?:ant|proj|or|svcacct|admin|lf)-[\w-]{16,}`,
  'sk-[A-Za-z0-9]{20,}',
  '[sr]k_(?:live|test|prod)_[A-Za-z0-9]{16,}',
  'whsec_[A-Za-z0-9+/=]{20,}',
  'x(?:ox[abcdeoprs]|app)-[A-Za-z0-9-]{11,}',
  '(?:AKIA|ASIA)[A-Z0-9]{16,}',
  String.raw`AIza[\w-]{35,}`,
  String.raw`(?:ya29\.|GOCSPX-|1//0|hv[sbr]\.|sntry[su]_|sb_secret_|pypi-Ag|dckr_[po]at_|pscale_(?:tkn|pw|oauth)_)[\w-]{20,}`,
  '(?:npm|hf|gsk|r8|sbp|rubygems|shp(?:at|ca|pa|ss)|do[por]_v1|lin_api|ntn|secret|phx|nfp|rnd|vc[pik]|bkua|sk)_[A-Za-z0-9]{28,}',
  '(?:xai|pplx|tvly(?:-dev)?|pul|key|NRAK)-[A-Za-z0-9]{27,}',
  String.raw`(?:nvapi-|figd_|lsv2_(?:pt|sk)_|pcsk_|sq0(?:atp|csp)-|CFPAT-|PMAK-|tskey-(?:auth|api|client)-|ops_eyJ|fm2_)[\w+=-]{22,}`,
  String.raw`AT(?:ATT|CTT|BB)[\w=-]{28,}`,
  String.raw`SG\.[\w-]{16,32}\.[\w-]{32,}`,
  String.raw`dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?[A-Za-z0-9]{40,}`,
  '(?:dapi|SK)[0-9a-f]{32,}',
  'AGE-SECRET-KEY-1[A-Z0-9]{50,}',
  String.raw`\d{8,10}:AA[\w-]{32,}`,
  String.raw`[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,}`,
];

const LONG_WORD = 16;
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w-]/.test(String.fromCharCode(code))));
const UP_TO_SPACE = /\S*/y;
/** How far before its long word a key, or what shows where it starts, may begin. */
const LONGEST_PREFIX = 64;

/** Reads backwards from where a long word would end, and so skips most of an ordinary text. */
function nextLongWord(text: string, from: number): number | undefined {
  let start = from;
  for (let at = start + LONG_WORD - 1; at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code >= IN_WORD.length || !IN_WORD[code]) {
      start = at + 1;
      at += LONG_WORD;
    } else if (at-- === start) return start;
  }
  return undefined;
}

const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|\[[\d;]{1,12}m|/bot)`;
const KEY = new RegExp(`${WORD_START}(?:${KEY_SHAPES.join('|')})`, 'g');
/** The claims are optional, so that a long word which is no token is read only once. */
const WEB_TOKEN = /eyJ[\w-]{8,}(\.eyJ[\w-]{8,}(?:\.[\w-]*)?)?/g;

export const findKeys: Finder = (text, found) => {
  let end = 0;
  for (let word = nextLongWord(text, 0); word !== undefined; word = nextLongWord(text, end)) {
    let start = word;
    while (start > Math.max(end, word - LONGEST_PREFIX) && text[start - 1] !== ' ') start--;
    end = word + (matchAt(UP_TO_SPACE, text, word)?.[0].length ?? 0);
    const part = text.slice(start, end);
    const add = ({ index }: RegExpExecArray, to: number): void =>
      void found.push({ start: start + index, end: start + to });
    scan(KEY, part, add);
    if (part.includes('.eyJ')) scan(WEB_TOKEN, part, (match, to) => match[1] && add(match, to));
  }
};

const KEY_HEADER = /-----BEGIN [A-Z\d ]{0,32}PRIVATE KEY(?: BLOCK)?-----/g;
/** Between a key's lines may stand escapes, quotes, a diff's signs and line numbers. */
const LINE_BREAK = String.raw`(?:\\{1,4}[nr]|[^A-Za-z\\]){1,24}?`;
const KEY_LINE = String.raw`[A-Za-z0-9+/=]{16,}|(?:MI[IG]|MH[cQ]|b3Bl)[A-Za-z0-9+/]*|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,80}`;
const NEXT_KEY_LINE = new RegExp(`(?:${LINE_BREAK})??(?:${KEY_LINE})`, 'y');
const SHORT_LAST_LINE = /(?:\r?\n|\\n)[A-Za-z0-9+/=]{1,15}(?=$|[\r\n"\\])/y;
const KEY_FOOTER = /^-----END [A-Z\d ]{0,32}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_BODY = /[A-Za-z0-9+/]{40}|^\s*[\w+/=-]{4,}\s*$/;

function endOfKey(text: string, from: number): number {
  const rest = text.slice(from, from + LOOKAHEAD - 100);
  const dashes = rest.search(/-----(?:END|BEGIN) /);
  const footer = dashes < 0 ? null : KEY_FOOTER.exec(rest.slice(dashes));
  if (footer && KEY_BODY.test(rest.slice(0, dashes))) return from + dashes + footer[0].length;
  let end = from;
  for (NEXT_KEY_LINE.lastIndex = from; NEXT_KEY_LINE.test(text); ) end = NEXT_KEY_LINE.lastIndex;
  SHORT_LAST_LINE.lastIndex = end;
  return end > from && SHORT_LAST_LINE.test(text) ? SHORT_LAST_LINE.lastIndex : end;
}

/** A header with no key under it is only a name. */
export const findPrivateKeys: Finder = (text, found) =>
  scan(KEY_HEADER, text, ({ index }, from) => {
    const end = endOfKey(text, from);
    if (end > from) found.push({ start: index, end });
    return end;
  });

const AFTER_USER = /:\/\/[^\s:/[\]"]{0,256}:((?:(?!:\/\/)[^\s"`]){1,1024})/g;
/** A password may hold `@` and `/`. It ends before the first thing that is surely a host, else at the last `@`. */
const PASSWORD = /^.+?(?=@[\w-]{1,64}[.:][\w.:-]{1,200}(?:[/?',]|$))|^.+(?=@)/;
const PORT_OR_PATH = /^(?:\d{1,5}|port|PORT)[/?#,)\]']|^[\\/](?:Users|home)\b|@sha256:/;

function passwordIn(rest: string, start: number): Span | undefined {
  const password = rest.includes('@') && !PORT_OR_PATH.test(rest) && PASSWORD.exec(rest)?.[0];
  return password && !hidesNothing(password) ? { start, end: start + password.length } : undefined;
}

const findUrlTokens = endOf(
  /(?:https?:\/\/(?=[\w-]{20,256}(?::x-oauth-basic|:)?@)|hooks\.slack\.com\/(?:services|workflows|triggers)\/(?=[\w/]{20})|discord(?:app)?\.com\/api\/webhooks\/(?=\d{1,24}\/)|[?&](?:sig|[Ss]ignature|X-(?:Amz|Goog)-Signature)=(?=[\w%/+-]{20}))([\w/%+-]+)/g,
);

const findGoPasswords = endOf(/\w:([^\s:"']{1,128})(?=@tcp\()/g);

export const findInUrls: Finder = (text, found) => {
  scan(AFTER_USER, text, ([, rest = ''], end) => {
    const span = passwordIn(rest, end - rest.length);
    if (span) found.push(span);
  });
  findUrlTokens(text, found);
  if (text.includes('@tcp(')) findGoPasswords(text, found);
};

const HEADER_IS = String.raw`\\{0,7}["']?\]?\s{0,4}(?:[:=,]|=>)\s{0,4}\\{0,7}["'\x60]?`;
const PLAIN_WORD = String.raw`(?:tokens?|auth|authentication|scheme|header)\b(?![\w.~+/=-]{2})`;
const COOKIE = String.raw`[\w.%-]{1,64}=(?![$<{[])[^\s;"'\x60\\]+`;

export const findInHeaders = endOf(
  new RegExp(
    `(?:${[
      String.raw`authorization${HEADER_IS}(?:bearer|basic|token|api-?key|key|bot|ssws|negotiate|oauth)\s{1,4}(?!${PLAIN_WORD})(?=[\w.~+/=-]{4})`,
      String.raw`authorization${HEADER_IS}(?=[\w.~+/=-]{16})(?=[\w.~+/=-]{0,64}\d)(?!AWS4-)`,
      String.raw`\bbearer\s{1,4}(?=[\w.~+/=-]{12})(?=[\w.~+/=-]{0,64}\d)`,
    ].join('|')})([\\w.~+/=|:-]*[\\w~+/=-])`,
    'gi',
  ),
);

const findSetCookie = endOf(new RegExp(`set-cookie${HEADER_IS}(${COOKIE})`, 'gi'));
const findSentCookies = endOf(
  new RegExp(
    `(?<!set-|document\\.)cookie${HEADER_IS}(${COOKIE}(?:; ?(?:${COOKIE}|[\\w.%-]{1,64}=(?=;))){0,200})`,
    'gi',
  ),
);

export const findCookies: Finder = (text, found) => {
  findSetCookie(text, found);
  findSentCookies(text, found);
};
