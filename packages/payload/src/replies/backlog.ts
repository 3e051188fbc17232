import { z } from 'zod';
import { marked } from './common.ts';

/** Why a goal of a backlog has not begun. */
export const wait = z.object({
  reason: z.enum(['not_done', 'not_landed', 'item_failed', 'no_pilot', 'pilots_busy']),
  waitingFor: z
    .array(z.object({ key: z.string(), state: z.string(), failed: marked, delivery: z.string().optional() }))
    .optional(),
  noPilot: marked.describe('No Pilot that could take it is in contact'),
});
export type Wait = z.infer<typeof wait>;

export const WAIT_NOTES: Record<Wait['reason'], string> = {
  not_done: 'It begins once each item in waitingFor is reported done.',
  not_landed: 'It begins once each item in waitingFor is seen to have landed.',
  item_failed:
    'An item that it waits for has failed, so it cannot begin. Delegate that item again, or withdraw this goal with stop_work.',
  no_pilot:
    'No Pilot that could take it is in contact. It waits until one is, such as `muster pilot` in that repository.',
  pilots_busy: 'It begins when a Pilot is free and no older goal waits.',
};
