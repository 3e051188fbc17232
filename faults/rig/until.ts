import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;

/** Tries until `attempt` gives something, and takes an error for "not yet". */
export async function until<Found>(
  what: string,
  attempt: () => Found | Promise<Found>,
  timeoutMs = 90_000,
): Promise<Exclude<NonNullable<Found>, false | 0>> {
  const deadline = Date.now() + timeoutMs;
  for (let complaint = ''; ; await sleep(POLL_MS)) {
    try {
      const found = await attempt();
      if (found) return found as Exclude<NonNullable<Found>, false | 0>;
    } catch (error) {
      complaint = ` (${(error as Error).message})`;
    }
    if (Date.now() > deadline) throw new Error(`Not within ${timeoutMs / 1000} s: ${what}${complaint}`);
  }
}
