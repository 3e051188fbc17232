import pg from 'pg';

const PATIENCE_MS = 3000;

/** Runs `ask` on a short connection of its own, on which nothing is set. */
export async function onSideConnection<Answer>(
  url: string,
  ask: (side: pg.Client) => Promise<Answer>,
): Promise<Answer> {
  const side = new pg.Client({
    connectionString: url,
    application_name: 'muster probe',
    connectionTimeoutMillis: PATIENCE_MS,
    query_timeout: PATIENCE_MS,
  }).on('error', () => {});
  try {
    await side.connect();
    return await ask(side);
  } finally {
    void side.end();
  }
}
