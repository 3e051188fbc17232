import { type RawBuilder, sql } from 'kysely';

/** The size of an event's `data` once it is read. Stored, it may be compressed to a hundredth of that. */
const DATA_BYTES = sql`
  case when pg_column_compression(data) is null then pg_column_size(data) else octet_length(data::text) end`;
export const DATA_AND_BODY_BYTES = sql`${DATA_BYTES} + coalesce(octet_length(body), 0)`;

/** The row of an ordered query that brings its size to `maxBytes`, if any. Nothing beyond it is decompressed. */
export function reachingBytes(ordered: RawBuilder<unknown>, maxBytes: number, bytes = DATA_BYTES): RawBuilder<unknown> {
  return sql`
    select position, place from (
      select position, row_number() over so_far as place, sum(${bytes}) over so_far as bytes from (${ordered}) sized
      window so_far as (rows unbounded preceding)
    ) running where bytes >= ${maxBytes} limit 1`;
}

/** The first rows of an ordered query, up to and with the one that brings their size to `maxBytes`. */
export function upToBytes(ordered: RawBuilder<unknown>, maxBytes: number, bytes = DATA_BYTES): RawBuilder<unknown> {
  return sql`select * from (${ordered}) kept limit (select place from (${reachingBytes(ordered, maxBytes, bytes)}) last)`;
}
