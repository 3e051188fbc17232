import { appendEvents, openDatabase } from '@muster/db';
import { queryOnce } from '@muster/db/testing';
import { clockCorrection, type PilotEvent, preparePilotEvent } from '@muster/domain';
import { expect, onTestFinished } from 'vitest';
import { type Api, type CliResult, type ServeOptions, serveMuster } from '../support/index.ts';
import { stretchOfWork } from './history.ts';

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

/** All that status says of the team, less what the clock changes. */
export async function answers({ lead }: Pick<Api, 'lead'>, args: object = {}) {
  const { asOf, warnings, subordinates, ...rest } = await lead.status({ scope: 'all', ...args });
  return { ...rest, subordinates: subordinates.map(({ quietMinutes, ...entry }) => entry) };
}

/** Appends nine events a stretch to the first workspace, far faster than through the API. */
export async function lengthenLog(url: string, instanceIds: string[], stretches: number) {
  const db = openDatabase(url);
  const correct = clockCorrection(undefined, Date.now());
  const events = Array.from({ length: stretches }, (_, index) =>
    stretchOfWork(100 + index).map((event) =>
      preparePilotEvent(instanceIds[index % instanceIds.length] as string, event as PilotEvent, correct),
    ),
  );
  await appendEvents(db, 1, events).finally(() => db.destroy());
}
