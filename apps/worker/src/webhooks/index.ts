import { forgetOldDeliveries, workspacesWithWebhook } from '@muster/db';
import type { Duty, WorkerContext } from '../duty.ts';
import { repeat } from '../repeat.ts';
import { findNotices } from './find-notices.ts';
import { startDelivering } from './start-delivering.ts';

const SCAN_MS = 1000;
/** A longer time between two scans means that Postgres was down or this machine asleep. */
const OUTAGE_MS = 10_000;
const TIDY_MS = 60 * 60_000;
const KEPT_DAYS = 7;

/** No event announces a stall, so it scans on a timer. With no webhook, that is one query a second and no queue. */
export async function startWebhooks(context: WorkerContext): Promise<Duty> {
  const { db, log } = context;
  let delivering: Duty | undefined;
  let [watchingSince, scannedAt] = [0, 0];

  const scanning = repeat('The scan for webhook notices', SCAN_MS, log, async () => {
    const workspaceIds = await workspacesWithWebhook(db);
    if (Date.now() - scannedAt > OUTAGE_MS) watchingSince = Date.now();
    if (workspaceIds.length > 0) delivering ??= await startDelivering(context);
    // One workspace's failure must not silence the others.
    const failures: unknown[] = [];
    for (const workspaceId of workspaceIds)
      await findNotices(db, workspaceId, Date.now() - watchingSince).catch((error) => failures.push(error));
    scannedAt = Date.now();
    if (failures.length > 0) throw failures[0];
  });

  const tidying = repeat('The removal of old deliveries', TIDY_MS, log, async () => {
    for (const workspaceId of await workspacesWithWebhook(db)) await forgetOldDeliveries(db, workspaceId, KEPT_DAYS);
  });

  return {
    async stop() {
      await Promise.all([scanning.stop(), tidying.stop()]);
      await delivering?.stop();
    },
  };
}
