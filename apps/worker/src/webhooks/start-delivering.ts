import {
  beginAttempt,
  type DeliveryRef,
  endAttempt,
  openReceiver,
  openSender,
  TEST_NOTICE,
  takeOffers,
} from '@muster/db';
import type { Duty, WorkerContext } from '../duty.ts';
import { repeat } from '../repeat.ts';
import { POST_TIMEOUT_MS, post } from './post.ts';

const QUEUE = 'webhook';
const OFFER_MS = 250;
const OFFER_AGAIN_MS = 10_000;
const MOST_OFFERS = 100;
const CONCURRENCY = 32;
const HOLD_MS = POST_TIMEOUT_MS * 2;
/** With waits that double from a second, the last attempt comes about an hour after the first. */
const RETRIES = { attempts: 13, backoff: { type: 'exponential', delay: 1000, jitter: 0.25 } };

/** Throws where BullMQ should try again. The row counts the attempts, since a queue may be lost with its count. */
async function deliver({ db, log }: WorkerContext, delivery: DeliveryRef): Promise<void> {
  const attempt = await beginAttempt(db, delivery, HOLD_MS);
  if (!attempt) return;
  const failure = await post(attempt);
  if (!failure) return endAttempt(db, delivery, 'delivered', undefined);
  const { reason, final } = failure;
  const last = final || attempt.type === TEST_NOTICE || attempt.number >= RETRIES.attempts;
  await endAttempt(db, delivery, last ? 'failed' : 'pending', reason);
  log.warn(
    { ...delivery, attempt: attempt.number, reason },
    last ? 'A webhook notice was given up' : 'A webhook notice will be sent again',
  );
  if (!last) throw new Error(reason);
}

/** A queue that has never been reached keeps `add` waiting, which must not hold up a stop. */
function unlessStopped(adding: Promise<unknown>, stopping: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (stopping.aborted) resolve(undefined);
    stopping.addEventListener('abort', resolve);
    adding.then(resolve, reject).finally(() => stopping.removeEventListener('abort', resolve));
  });
}

/** Hands pending deliveries to the queue, and takes their jobs. A job holds only an id. */
export async function startDelivering(context: WorkerContext): Promise<Duty> {
  const { db, queues, log } = context;
  const inHand = new Set<Promise<void>>();
  const sender = await openSender<DeliveryRef>(QUEUE, queues);
  const handle = (delivery: DeliveryRef): Promise<void> => {
    const job = deliver(context, delivery).finally(() => inHand.delete(job));
    inHand.add(job);
    return job;
  };
  const receiver = await openReceiver(QUEUE, queues, handle, CONCURRENCY).catch(async (error) => {
    await sender.close();
    throw error;
  });

  const offering = repeat('The queueing of webhook notices', OFFER_MS, log, async (stopping) => {
    for (const delivery of await takeOffers(db, OFFER_AGAIN_MS, MOST_OFFERS))
      await unlessStopped(sender.add(delivery, { jobId: delivery.id, ...RETRIES }), stopping);
  });

  return {
    async stop() {
      await offering.stop();
      await Promise.all([receiver.close(), sender.close()]);
      // A notice that was sent and not recorded would be sent again.
      await Promise.allSettled(inHand);
    },
  };
}
