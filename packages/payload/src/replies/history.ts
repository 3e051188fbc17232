import { z } from 'zod';
import { marked, warningList } from './common.ts';

const entry = z.object({
  position: z.int(),
  at: z.string(),
  name: z.string(),
  type: z.string(),
  role: z.string().optional(),
  runId: z.string().optional(),
  offset: z.int().optional().describe('Where in the whole text this excerpt starts'),
  text: z.string(),
  pruned: marked,
});
export type HistoryEntry = z.infer<typeof entry>;

export const historyReply = z.union([
  z.object({
    entries: z.array(entry),
    nextBefore: z.int().optional(),
    note: z.string().optional(),
    warnings: warningList,
  }),
  z
    .object({ text: z.string(), totalChars: z.int(), nextOffset: z.int().optional(), warnings: warningList })
    .describe("With position: one entry's text"),
]);
