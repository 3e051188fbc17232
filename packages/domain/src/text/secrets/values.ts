/** Where a secret stands in a text: from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Adds the secrets of one kind. It must take linear time, and decide within `LOOKAHEAD` of a secret's start. */
export type Finder = (text: string, found: Span[]) => void;

export const LOOKAHEAD = 10_000;

/** What follows a name or an option. The span leaves out its quotes. */
export interface Value extends Span {
  text: string;
  quote: string;
}

/** A quote may be escaped, as in JSON inside a string. */
const QUOTED = /(\\{0,7}["'`]|[“‘])((?:\\.|[^\n\\“‘]){0,4096}?)(?:\1|[”’])/y;
const UNCLOSED_QUOTE = /^\\{0,7}["'`]/;
const BARE_END = /[\s"'`;|]|\\[nrt"'\s\\]|&(?:[\w.-]{1,40}=|[&\s]|amp;|$)/;

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Reads at most `most` characters of a value without quotes. */
export function valueAt(text: string, at: number, most = Infinity): Value {
  const [, quote = '', inside] = matchAt(QUOTED, text, at) ?? [];
  const start = at + (quote || (UNCLOSED_QUOTE.exec(text.slice(at, at + 8))?.[0] ?? '')).length;
  const rest = text.slice(start, start + most);
  const length = inside?.length ?? rest.search(BARE_END);
  const value = inside ?? (length < 0 ? rest : rest.slice(0, length));
  return { text: value, quote, start, end: start + value.length };
}

const VARIABLE =
  /^(?:[~^]\d+\.\d|\\?\$(?:[({]|[A-Z_][A-Z\d_]*\b|[a-z_][A-Za-z_]*\b|\d$|$)|[<{[(](?:\D*$|.*[>}\])])|%(?:\w+%|[sdv]$|\()|#\{|\\\()/;
const PLACEHOLDER = /^(?:[*x.…•_?-]+|your[-_ ][a-z_ -]*|redacted|true|false|null|nil|none|undefined)[,.)]?$/i;
const PATH = /^(?:~|\.\.?|\/(?:run|etc|home|var|tmp|usr|opt|Users|mnt|root|path|dev|app|secrets?))\//;

/** A variable, a version, a placeholder, a file's path or a mask hides nothing. */
export const hidesNothing = (value: string): boolean =>
  value === '' || VARIABLE.test(value) || PLACEHOLDER.test(value) || PATH.test(value);

/** Letters mixed with digits or signs, as no word is. */
export const looksMadeUp = (value: string): boolean =>
  value.length >= 6 && /[A-Za-z]/.test(value) && /\d|[!@#$%^*+]./.test(value) && !/\s/.test(value);

/** Each match of a global pattern. Unlike `matchAll`, it does not copy the pattern, and `visit` may return where to go on. */
export function scan(pattern: RegExp, text: string, visit: (match: RegExpExecArray, end: number) => unknown): void {
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = pattern.lastIndex;
    const next = visit(match, end);
    pattern.lastIndex = typeof next === 'number' ? Math.max(next, end) : end;
  }
}

/** Finds the first group of a pattern, which must end the match. */
export const endOf =
  (pattern: RegExp): Finder =>
  (text, found) =>
    scan(pattern, text, ([, secret], end) => {
      if (secret && !hidesNothing(secret)) found.push({ start: end - secret.length, end });
    });
