import { advanceLogTime, logsAhead, pullBackFutureTimes } from '@muster/db';
import type { Duty, WorkerContext } from './duty.ts';
import { repeat } from './repeat.ts';

const TICK_MS = 1000;
/** The pace of a log that is ahead of the clock: near enough for every window, and the clock catches up in the end. */
export const PACE_WHILE_AHEAD = 0.95;

/**
 * Where Postgres's clock has been ahead and returned, the log's time would stand still until the clock reached it, and
 * nobody would stall. This moves it on meanwhile. Workers do not add up, since each only ever proposes a time.
 */
export function startKeepingTime({ db, log }: WorkerContext): Duty {
  let known = new Map<number, { time: number; at: number }>();
  return repeat('Keeping time', TICK_MS, log, async () => {
    const ahead: typeof known = new Map();
    for (const { workspaceId, time, aheadMs } of await logsAhead(db)) {
      const [before, at] = [known.get(workspaceId), performance.now()];
      if (!before)
        log.warn({ workspaceId, aheadMs }, "The log is ahead of Postgres's clock; `muster doctor` says more");
      const due = before ? before.time + (at - before.at) * PACE_WHILE_AHEAD : time;
      if (due > time) await advanceLogTime(db, workspaceId, due);
      ahead.set(workspaceId, { time: Math.max(due, time), at });
    }
    known = ahead;
    await pullBackFutureTimes(db);
  });
}
