import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { Scope } from '../views/scope.ts';
import { filedAfter } from './filed-after.ts';

export interface DaySpending {
  /** Counted from 1. What was spent before the first day is day 0. */
  day: number;
  /** `null` where no token of that day has a price. */
  usd: number | null;
  estimated: boolean;
  unpriced: boolean;
}

/** What these agents' reports since a position have added to their cost, by the days that begin at these times. */
export async function readSpending(
  db: Database,
  scope: Scope,
  instanceIds: string[],
  after: number,
  dayStarts: number[] = [],
): Promise<DaySpending[]> {
  const { rows } = await sql<DaySpending>`
    select width_bucket(at, ${dayStarts}::float8[]) as day, sum(usd)::float8 as usd,
      coalesce(bool_or(estimated), false) as estimated, coalesce(bool_or(unpriced), false) as unpriced
    from ${filedAfter(scope, 'spending', instanceIds, after)},
      json_to_record(value::json) as spending (at float8, usd numeric, estimated boolean, unpriced boolean)
    group by 1 order by 1`.execute(db);
  return rows;
}
