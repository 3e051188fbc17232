import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createEmptyDatabase, queryOnce } from '@muster/db/testing';
import { onTestFinished } from 'vitest';
import { serveMuster } from '../support/index.ts';

export const fixturePath = (file: string) => fileURLToPath(new URL(`format-1/${file}`, import.meta.url));
export const readFixture = (file: string) => readFileSync(fixturePath(file), 'utf8');

/** Today's program, started on a database that the release dumped. */
export async function serveDump(dump: string, home?: string) {
  const database = await createEmptyDatabase();
  await queryOnce(database.url, dump);
  const muster = await serveMuster({ home, env: { DATABASE_URL: database.url } });
  onTestFinished(async () => {
    await muster.stop('SIGKILL');
    await database.drop();
  });
  return muster;
}
