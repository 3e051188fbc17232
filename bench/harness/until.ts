import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 300_000;

export async function until(what: string, holds: () => Promise<boolean>, everyMs = 10): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(everyMs);
  }
}
