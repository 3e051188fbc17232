import { appendEvents, inSnapshot, readEvents, readProgress, recallAgents, replayAgents } from '@muster/db';
import { entryOf, preparePilotEvent, prepareServerEvent } from '@muster/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyHistory, SEED } from '../../../packages/domain/test/support/histories.ts';
import { event, musterForFile, start } from '../../../testing/index.ts';
import { Projection } from '../src/index.ts';

const muster = musterForFile({ workers: 0 });

const prepare = (instanceId, { type, data }) =>
  entryOf(type).writer === 'server'
    ? prepareServerEvent(instanceId, { type, data })
    : preparePilotEvent(instanceId, { type, data }, Date.parse);

async function project(workspaceId, batchEvents) {
  const projection = new Projection(await readProgress(muster.db, workspaceId));
  const next = () => readEvents(muster.db, workspaceId, { after: projection.position, limit: batchEvents });
  for (let events = await next(); events.length > 0; events = await next()) await projection.advance(muster.db, events);
  return projection.position;
}

async function all(agents) {
  const found = [];
  for await (const agent of agents) found.push(agent);
  return found;
}

test('a replay from a saved state gives what a replay from the start gives, however events were batched', async () => {
  const histories = fc.sample(anyHistory, { seed: SEED, numRuns: 60 });
  for (const [index, batchEvents] of [7, 130].entries()) {
    const { id } = await muster.workspace();
    // Run ids recur in every history, and a goal's must be new.
    const events = histories
      .slice(index * 30, index * 30 + 30)
      .flatMap((history) => history.filter(({ type }) => type !== 'order.issued'));
    await appendEvents(muster.db, id, [events.map((each, place) => prepare(place % 5 ? 'busy' : 'calm', each))]);
    const head = await project(id, batchEvents);
    expect((await muster.sql(`select from past_facts where workspace_id = ${id}`)).length).toBeGreaterThan(10);
    for (let upTo = 0; upTo <= head; upTo += 41) {
      const whole = await all(replayAgents(muster.db, id, ['busy', 'calm'], upTo));
      const recalled = await all(recallAgents(muster.db, id, ['busy', 'calm'], { upTo, keys: () => ['work:'] }));
      expect(recalled.map(([, { state }]) => state)).toEqual(whole.map(({ state }) => state));
      for (const [place, [, { facts }]] of recalled.entries()) {
        const due = whole[place].facts;
        for (const key of [...facts.keys(), ...[...due.keys()].filter((each) => each.startsWith('work:'))])
          expect(facts.get(key) ?? null).toEqual(due.get(key) ?? null);
      }
    }
  }
});

test('a read of the past looks at no more of a long log than of a short one', async () => {
  const { id } = await muster.workspace();
  const events = [start(), ...Array.from({ length: 3000 }, (_, iteration) => event('run.progressed', { iteration }))];
  await appendEvents(muster.db, id, [events.map((each) => prepare('shop', each))]);
  const head = await project(id, 50);
  const rowsRead = (read) =>
    inSnapshot(muster.db, async (db) => {
      const count = async () => {
        const { fetched } = await db
          .selectFrom('pg_stat_xact_user_tables')
          .select((eb) => eb('idx_tup_fetch', '+', eb.ref('seq_tup_read')).as('fetched'))
          .where('relname', '=', 'events')
          .executeTakeFirstOrThrow();
        return fetched;
      };
      const before = await count();
      await all(read(db));
      return (await count()) - before;
    });
  expect(await rowsRead((db) => replayAgents(db, id, ['shop'], head - 20))).toBeGreaterThan(2900);
  expect(await rowsRead((db) => recallAgents(db, id, ['shop'], { upTo: head - 20 }))).toBeLessThan(400);
});
