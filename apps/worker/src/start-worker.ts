import type { WorkerContext } from './duty.ts';
import { startKeepingTime } from './keep-time.ts';
import { type Projecting, startProjecting } from './projection/start-projecting.ts';
import { startRebuilding } from './rebuilds/start-rebuilding.ts';
import { startWebhooks } from './webhooks/index.ts';

export async function startWorker(context: WorkerContext): Promise<Projecting> {
  const projecting = await startProjecting(context);
  const duties = [projecting, await startRebuilding(context), await startWebhooks(context), startKeepingTime(context)];
  return { wake: projecting.wake, stop: async () => void (await Promise.all(duties.map((duty) => duty.stop()))) };
}
