import { type Database, logsAhead, readClock } from '@muster/db';
import { PACE_WHILE_AHEAD } from '@muster/worker';
import { plural } from '../../terminal/amounts.ts';
import { type Finding, faulty, sound } from './check.ts';

const MINUTE_MS = 60_000;

function roughly(ms: number): string {
  const minutes = Math.abs(ms) / MINUTE_MS;
  if (minutes < 120) return plural(Math.round(minutes), 'minute');
  return minutes < 48 * 60 ? plural(Math.round(minutes / 60), 'hour') : plural(Math.round(minutes / 60 / 24), 'day');
}

export async function clockFinding(db: Database): Promise<Finding> {
  const skewMs = (await readClock(db)) - Date.now();
  if (Math.abs(skewMs) > MINUTE_MS)
    return faulty(
      `Postgres's clock is ${roughly(skewMs)} ${skewMs > 0 ? 'ahead of' : 'behind'} this machine's.`,
      "Set the wrong one right, and keep both so with NTP. Muster times everything by Postgres's.",
    );
  const aheadMs = Math.max(0, ...(await logsAhead(db)).map((log) => log.aheadMs));
  if (aheadMs <= MINUTE_MS) return sound("Postgres's clock agrees with this machine's, and with the log.");
  return faulty(
    `The log is ${roughly(aheadMs)} ahead of Postgres's clock, which has jumped. Agents still stall, but the times shown are off by that much.`,
    `Check the clock. The gap closes by itself in ${roughly(aheadMs / (1 - PACE_WHILE_AHEAD))}, or in ${roughly(aheadMs)} of Muster being stopped.`,
  );
}
