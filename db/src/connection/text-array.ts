import { type RawBuilder, sql } from 'kysely';
import pg from 'pg';

const HEADER_BYTES = 20;
const NULL_LENGTH = -1;

/**
 * An array parameter in Postgres's binary form. As text, the driver would escape every quote of every element, and
 * Postgres undo that: a tenth of the cost of an append.
 */
export function textArray(values: (string | undefined)[], type: 'text' | 'json' = 'text'): RawBuilder<string[]> {
  const size = values.reduce(
    (bytes, value) => bytes + 4 + (value === undefined ? 0 : Buffer.byteLength(value)),
    HEADER_BYTES,
  );
  const buffer = Buffer.allocUnsafe(size);
  const elementType = type === 'text' ? pg.types.builtins.TEXT : pg.types.builtins.JSON;
  // One dimension, may hold nulls, the element type, the length, and the first index.
  let at = [1, 1, elementType, values.length, 1].reduce((offset, word) => buffer.writeInt32BE(word, offset), 0);
  for (const value of values) {
    const length = value === undefined ? 0 : buffer.write(value, at + 4);
    at = buffer.writeInt32BE(value === undefined ? NULL_LENGTH : length, at) + length;
  }
  return sql`${buffer}::${sql.raw(type)}[]`;
}
