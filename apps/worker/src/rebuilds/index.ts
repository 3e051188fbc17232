import type { Duty, WorkerContext } from '../duty.ts';

export async function startRebuilding(_context: WorkerContext): Promise<Duty> {
  return { stop: async () => {} };
}
