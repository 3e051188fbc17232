import { setTimeout as sleep } from 'node:timers/promises';
import { addDelivery, type Database, type Delivery, findDelivery, TEST_NOTICE } from '@muster/db';
import { Refusal } from '@muster/domain';
import { z } from 'zod';

/** Longer than a worker gives a receiver. */
const TEST_PATIENCE_MS = 15_000;
const POLL_MS = 100;

export const delivery = z.object({
  id: z.string(),
  type: z.string(),
  state: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.int(),
  error: z.string().optional(),
  createdAt: z.string(),
});

export const noWebhook = (): Refusal =>
  new Refusal('webhook_not_found', 'This workspace has no webhook; set one with `muster webhook set URL`.');

export const viewDelivery = ({ id, type, state, attempts, error, createdAt }: Delivery): z.infer<typeof delivery> => ({
  id,
  type,
  state,
  attempts,
  error: error ?? undefined,
  createdAt: createdAt.toISOString(),
});

/** The notice takes the way of every other, so the test covers the queue and the worker's own network. */
export async function sendTest(
  db: Database,
  workspaceId: number,
  gone: AbortSignal,
): Promise<z.infer<typeof delivery>> {
  const notice = { type: TEST_NOTICE, timestamp: new Date(), text: 'Muster can reach this webhook.', data: {} };
  const id = await addDelivery(db, workspaceId, TEST_NOTICE, JSON.stringify(notice));
  const deadline = Date.now() + TEST_PATIENCE_MS;
  for (;;) {
    const sent = id && (await findDelivery(db, workspaceId, id));
    if (!sent) throw noWebhook();
    if (sent.state !== 'pending' || gone.aborted || Date.now() > deadline) return viewDelivery(sent);
    await sleep(POLL_MS);
  }
}
