import { shorten } from '../text/shorten.ts';

/** How much the views hold. The log has the rest. */
export const KEPT = {
  runs: 5,
  work: 8,
  acts: 5,
  files: 20,
  ofItem: 10,
  unlanded: 100,
  proseChars: 400,
  stepChars: 200,
  orderChars: 80,
} as const;

export const keptProse = (text: string | undefined): string | undefined => text && shorten(text, KEPT.proseChars);
