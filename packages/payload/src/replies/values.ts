const DAY_MS = 86_400_000;
const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, '0'));
/** Formatting a `Date` is slow, and nearly every time that is rendered falls on the same day as the one before. */
let lastDay = { number: Number.NaN, prefix: '' };

export function wholeSeconds(time: number): string;
export function wholeSeconds(time: number | undefined): string | undefined;
export function wholeSeconds(time: number | undefined): string | undefined {
  if (time === undefined) return undefined;
  const number = Math.floor(time / DAY_MS);
  if (number !== lastDay.number)
    lastDay = { number, prefix: new Date(time).toISOString().slice(0, -'00:00:00.000Z'.length) };
  const seconds = Math.floor((time - number * DAY_MS) / 1000);
  return `${lastDay.prefix}${TWO_DIGITS[Math.floor(seconds / 3600)]}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}:${TWO_DIGITS[seconds % 60]}Z`;
}

/** An empty list is left to its count. */
export const listed = <Item>(shown: Item[]): Item[] | undefined => (shown.length === 0 ? undefined : shown);

/** What a list leaves out, counted against all that exist. */
export const omitted = (shown: unknown[], total: number): number | undefined =>
  (shown.length > 0 && total - shown.length) || undefined;
