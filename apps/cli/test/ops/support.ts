import { queryOnce } from '@muster/db/testing';
import { expect, onTestFinished } from 'vitest';
import { type CliResult, type ServeOptions, serveMuster } from '../support/index.ts';

/** A server for this test, with a way to look behind it. */
export async function serveForTest(options?: ServeOptions) {
  const muster = await serveMuster(options);
  onTestFinished(async () => void (await muster.stop('SIGKILL')));
  return { ...muster, sql: (statement: string) => queryOnce(muster.databaseUrl as string, statement) };
}

export function succeeded(result: CliResult) {
  expect(result.code, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}
