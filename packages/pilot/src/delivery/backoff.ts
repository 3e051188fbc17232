const FIRST_MS = 250;
const LONGEST_MS = 15_000;

/** Doubles with each failure in a row, with jitter so that a fleet does not return all at once. */
export function backoffMs(failures: number, retryAfterMs = 0): number {
  return Math.max(retryAfterMs, Math.min(LONGEST_MS, FIRST_MS * 2 ** failures) * (0.5 + Math.random() / 2));
}
