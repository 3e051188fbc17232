import { analyzeGrownTables } from '@muster/db';
import type { Duty, WorkerContext } from './duty.ts';
import { startKeepingTime } from './keep-time.ts';
import { type Projecting, startProjecting } from './projection/start-projecting.ts';
import { startRebuilding } from './rebuilds/start-rebuilding.ts';
import { repeat } from './repeat.ts';
import { startTendingRosters } from './roster/tend-rosters.ts';
import { startWebhooks } from './webhooks/index.ts';

const STATISTICS_MS = 1000;

/**
 * A statement that was prepared while its table was tiny reads the whole table, and goes on so until the table is
 * analysed. Autovacuum may take a minute, in which a flood adds a million rows.
 */
const startRenewingPlans = ({ db, log }: WorkerContext): Duty =>
  repeat('Renewing plans', STATISTICS_MS, log, async () => void (await analyzeGrownTables(db)));

export async function startWorker(context: WorkerContext): Promise<Projecting> {
  const projecting = await startProjecting(context);
  const duties = [
    projecting,
    await startRebuilding(context),
    await startWebhooks(context),
    startKeepingTime(context),
    startRenewingPlans(context),
    startTendingRosters(context),
  ];
  return { wake: projecting.wake, stop: async () => void (await Promise.all(duties.map((duty) => duty.stop()))) };
}
