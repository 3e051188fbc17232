import { maskCredentials, maskStart } from './mask.ts';
import { countChars, cutMarker, shorten, splitCut, takeChars } from './shorten.ts';

/** Read beyond the limit, to fill the room that masks free. */
const SPARE_CHARS = 8000;

/** Postgres stores neither NUL nor a lone surrogate. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

/** Masks before it shortens, so that a cut never leaves half a key behind. What is far past the cut is only counted. */
export function cleanProse(text: string, maxChars: number): string {
  if (text.length <= maxChars && !text.endsWith(']')) return shorten(maskCredentials(storable(text)), maxChars);
  const { kept, omitted } = splitCut(storable(text));
  const { masked, read } = maskStart(kept, takeChars(kept, maxChars + SPARE_CHARS).length);
  const unread = omitted + countChars(kept.slice(read));
  const settled = kept.startsWith(masked) ? masked : maskCredentials(masked);
  return shorten(settled + (unread > 0 ? cutMarker(unread) : ''), maxChars);
}
