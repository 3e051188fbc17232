import pg from 'pg';

/** Connection loss, shutdown, lack of resources, a timeout, a lost race for a lock, or a read-only standby. */
const PASSING_STATE = /^(08|53|57|40|55P03|25P03|25006)/;

/** Postgres could not serve the request now; the same request may succeed later. */
export class DatabaseUnavailable extends Error {}

/** The driver's errors that carry no SQL state are all about the connection. */
export function classifyError(error: unknown): unknown {
  if (error instanceof pg.DatabaseError && !PASSING_STATE.test(error.code ?? '')) return error;
  const { message, code } = error as NodeJS.ErrnoException;
  return new DatabaseUnavailable(`Postgres is unavailable: ${message || code}`, { cause: error });
}
