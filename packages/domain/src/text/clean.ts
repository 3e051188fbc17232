import { MASK_START, maskCredentials, maskStart } from './mask.ts';
import { countChars, cutMarker, shorten, splitCut, takeChars } from './shorten.ts';

/** Read beyond the limit, to fill the room that masks free. */
const SPARE_CHARS = 8000;

/** Postgres stores neither NUL nor a lone surrogate. */
export const storable = (text: string): string =>
  text.isWellFormed() && !text.includes('\0') ? text : text.toWellFormed().replaceAll('\0', '\ufffd');

/** Masks before it shortens, so that a cut never leaves half a key behind. What is far past the cut is only counted. */
export function cleanProse(text: string, maxChars: number): string {
  if (text.length <= maxChars && !text.endsWith(']')) return shorten(maskCredentials(storable(text)), maxChars);
  const { kept, omitted } = splitCut(storable(text));
  const { masked, read } = maskStart(kept, takeChars(kept, maxChars + SPARE_CHARS).length);
  const unread = omitted + countChars(kept.slice(read));
  const settled = kept.startsWith(masked) ? masked : maskCredentials(masked);
  return shorten(settled + (unread > 0 ? cutMarker(unread) : ''), maxChars);
}

/** Whether two cleaned texts first differ at a mask, or only in the count of what was cut. */
export function differByMasking(one: string, other: string): boolean {
  const [first, second] = [splitCut(one), splitCut(other)];
  if (first.kept === second.kept) return first.omitted > 0 && second.omitted > 0;
  let at = 0;
  while (first.kept[at] === second.kept[at]) at++;
  return [first, second].some(({ kept, omitted }) => {
    const rest = kept.slice(at, at + MASK_START.length);
    const isCutMask = omitted > 0 && rest !== '' && MASK_START.startsWith(rest);
    // A path's digest begins where a plain mask ends.
    return rest === MASK_START || isCutMask || kept.endsWith(MASK_START, at);
  });
}
