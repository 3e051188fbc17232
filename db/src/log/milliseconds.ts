import { type RawBuilder, sql } from 'kysely';

/** A timestamp expression as milliseconds since 1970, which is far cheaper to read than a date. */
export const milliseconds = (expression: string): RawBuilder<number> =>
  sql.raw(`round(date_part('epoch', ${expression}) * 1000)`);
