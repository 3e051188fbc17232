import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { cleanProse, storable } from '../text/clean.ts';
import { maskCredentials, maskPath } from '../text/mask.ts';

/** Compared for equality and never cut or masked. */
export const identifier = z.string().min(1).max(LIMITS.idChars).overwrite(storable);

/** Shown whole, and refused past its limit. */
export const label = (maxChars: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(maxChars)
    .overwrite((text) => maskCredentials(storable(text)));

/** A label that stays unlike every other path, whatever is masked in it. */
export const filePath = z
  .string()
  .min(1)
  .max(LIMITS.pathChars)
  .overwrite((path) => maskPath(storable(path)));

/** Shortened and marked past its limit, never refused. */
export const prose = (maxChars: number = LIMITS.proseChars): z.ZodString =>
  z.string().overwrite((text) => cleanProse(text, maxChars));

const NO_ZONE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;

/** RFC 3339, which also allows lower case and a space before the time. */
export const timestamp = z
  .string()
  .overwrite((text) => text.toUpperCase().replace(' ', 'T'))
  .check(
    z.iso.datetime({
      offset: true,
      error: ({ input }) =>
        NO_ZONE.test(String(input))
          ? 'has no time zone, so it could mean any of several instants; end it with Z or an offset such as +02:00'
          : 'is not an RFC 3339 time; write it like 2026-08-11T01:53:00Z',
    }),
  );

export const count = z.int().min(0);

/** A whole number that is refused with its range. */
export function between(least: number, most: number): z.ZodInt {
  return z.int(`is out of range; send a whole number from ${least} to ${most}`).min(least).max(most);
}

/** The name of a host, a repository, a branch or a program. */
export const shortName = label(256);

/** The field by which a Pilot's event names its run. Without it, the event belongs to the open run. */
export const inRun = { runId: identifier.optional() };

export function instantOf(time: string): number {
  const instant = Date.parse(time);
  if (Number.isNaN(instant)) throw new Error('a time is not RFC 3339');
  return instant;
}
