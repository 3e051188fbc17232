import type { Duty, WorkerContext } from '../duty.ts';

export async function startWebhooks(_context: WorkerContext): Promise<Duty> {
  return { stop: async () => {} };
}
