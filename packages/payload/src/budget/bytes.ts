import { countChars, cutMarker, splitCut, takeChars } from '@muster/domain';

const MARKER_BYTES = 18;

export const bytesOf = (text: string): number => Buffer.byteLength(text);

export const jsonBytes = (value: unknown): number => bytesOf(JSON.stringify(value));

export const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** The longest start of `text` that takes at most `maxBytes` inside a JSON string. It splits no character. */
export function takeBytes(text: string, maxBytes: number): string {
  let bytes = 0;
  let end = 0;
  while (end < text.length) {
    const code = text.codePointAt(end) ?? 0;
    const plainAscii = code >= 0x20 && code < 0x80 && code !== 0x22 && code !== 0x5c;
    bytes += plainAscii ? 1 : jsonBytes(String.fromCodePoint(code)) - 2;
    if (bytes > maxBytes) break;
    end += code > 0xffff ? 2 : 1;
  }
  return text.slice(0, end);
}

/** Cuts prose to about `maxBytes` and marks the cut. Where the marker would cost more than it saves, nothing is cut. */
export function clip(text: string, maxBytes: number): string;
export function clip(text: string | undefined, maxBytes: number): string | undefined;
export function clip(text: string | undefined, maxBytes: number): string | undefined {
  if (text === undefined || text.length * 6 <= maxBytes) return text;
  if (text.length <= maxBytes + MARKER_BYTES && jsonBytes(text) <= maxBytes + MARKER_BYTES) return text;
  const { kept, omitted } = splitCut(text);
  const head = takeBytes(kept, maxBytes) || takeChars(kept, 1);
  return head + cutMarker(omitted + countChars(kept.slice(head.length)));
}

/** How many of the leading items fit in `room`, and what they take. */
export function fitLeading<Item>(
  items: Item[],
  room: number,
  cost: (item: Item, index: number) => number,
): { count: number; bytes: number } {
  let bytes = 0;
  let count = 0;
  for (const item of items) {
    const next = bytes + cost(item, count);
    if (next > room) break;
    bytes = next;
    count++;
  }
  return { count, bytes };
}
