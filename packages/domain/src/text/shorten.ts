const CUT_MARKER = /…\[\+(\d{1,12}) chars\]$/;
const LONGEST_MARKER = 22;
const ANY_SURROGATE = /[\ud800-\udbff]/;

export const cutMarker = (omitted: number): string => `…[+${omitted} chars]`;

/** Characters are code points throughout Muster, as they are in Postgres. */
export function countChars(text: string): number {
  if (!ANY_SURROGATE.test(text)) return text.length;
  let count = 0;
  for (const _ of text) count++;
  return count;
}

export function takeChars(text: string, count: number): string {
  if (text.length <= count) return text;
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++) end += (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
  return text.slice(0, end);
}

/** Parts a text from its cut marker, so that a second cut still counts against the original. */
export function splitCut(text: string): { kept: string; omitted: number } {
  const marker = CUT_MARKER.exec(text.slice(-LONGEST_MARKER));
  return marker ? { kept: text.slice(0, -marker[0].length), omitted: Number(marker[1]) } : { kept: text, omitted: 0 };
}

/** Keeps `maxChars` characters and says how many went. The marker does not count towards the limit. */
export function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const { kept, omitted } = splitCut(text);
  const head = takeChars(kept, maxChars);
  return head.length === kept.length ? text : head + cutMarker(omitted + countChars(kept.slice(head.length)));
}
