import type { DigestPageReply } from '#replies';
import { useView, type Viewed } from '../server/views.ts';

const DAYS_CHARTED = 14;

/** Local midnights, which a change of the clocks puts more or less than a day apart. */
function dayStarts(now: string): number[] {
  const today = new Date(now);
  return Array.from({ length: DAYS_CHARTED }, (_, index) =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() + index + 1 - DAYS_CHARTED).getTime(),
  );
}

/** With no `since`, nothing is asked. */
export function useDigest(since: string | undefined): Viewed<DigestPageReply> {
  const { data: fleet, error } = useView('fleet', {});
  const digest = useView('digest', since && fleet ? { since, days: dayStarts(fleet.asOf).join() } : undefined);
  return { ...digest, error: digest.error ?? error };
}
