import { ACTIVITIES } from '@muster/domain';
import { z } from 'zod';

/** A fact that is given only where it holds. */
export const marked = z.literal(true).optional();
export const activity = z.enum(ACTIVITIES);
export const warningList = z.array(z.object({ code: z.string(), message: z.string() })).optional();

/** How far a reply can be trusted: whether the views were behind the log, and what was wrong with the call. */
export const caveats = { stale: z.object({ eventsBehind: z.int() }).optional(), warnings: warningList };

/** How every reply about a team begins. The counts are exact whatever else is cut. */
export const teamHead = z.object({
  asOf: z.string(),
  total: z.int(),
  counts: z.record(activity, z.int()),
  roster: z.record(activity, z.array(z.string())),
  rosterOmitted: z.int().optional(),
});
export type TeamHead = z.infer<typeof teamHead>;

export const refusalReply = z.object({
  error: z.string(),
  message: z.string(),
  candidates: z.array(z.string()).optional(),
  candidatesOmitted: z.int().optional(),
  start: z.string().optional().describe('With result_cut, how the result began'),
});
