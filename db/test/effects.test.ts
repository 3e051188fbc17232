import {
  AgentReplay,
  CATALOGUE,
  EVENT_TYPES,
  entryOf,
  type NewEvent,
  preparePilotEvent,
  prepareServerEvent,
  tryDecode,
} from '@muster/domain';
import fc from 'fast-check';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  appendEvents,
  compareCommands,
  type Database,
  findAgent,
  insertWorkspace,
  migrate,
  openDatabase,
  readEvents,
  readInbox,
  rosterAt,
} from '../src/index.ts';
import { createTestDatabase, type TestDatabase } from './support/index.ts';

let database: TestDatabase;
let db: Database;

beforeAll(async () => {
  database = await createTestDatabase();
  db = openDatabase(database.url);
});
afterAll(() => db.destroy().then(database.drop));

function prepare(instanceId: string, type: string, data: object, id?: string): NewEvent {
  return entryOf(type)?.writer === 'server'
    ? prepareServerEvent(instanceId, { type, data })
    : preparePilotEvent(instanceId, { type, data, id }, Date.parse);
}

const runId = fc.constantFrom('r1', 'r2', 'g1', 'g2', 'g3');
const maybeRunId = fc.option(runId, { nil: undefined, freq: 4 });
const step = (type: string, fields: object) => fc.record({ type: fc.constant(type), data: fc.record(fields) });
const order = (kind: string, fields: object) =>
  step('order.issued', { kind: fc.constant(kind), by: fc.constant('lead'), ...fields });

/** In any order, so starts are lost, late and repeated, and events come after a close. */
const anyStep = fc.oneof(
  step('run.started', { runId, objective: fc.constant('Fix it') }),
  step('run.progressed', { runId: maybeRunId }),
  step('run.ended', { runId: maybeRunId, outcome: fc.constant('completed') }),
  step('run.paused', { runId: maybeRunId, reason: fc.constant('question') }),
  step('agent.closed', { by: fc.constant('lead') }),
  step('agent.retired', {}),
  step('agent.returned', {}),
  step('agent.connected', { repo: fc.constantFrom('shop', undefined) }),
  step('agent.changed', {
    name: fc.constantFrom('Shop', 'Docs'),
    config: fc.record({ maxTokens: fc.integer({ min: 1, max: 3 }) }),
  }),
  step('order.accepted', { orderId: fc.nat(12).map((index) => `o${index}`) }),
  step('order.withdrawn', { by: fc.constant('lead'), orderId: fc.nat(12).map((index) => `o${index}`) }),
  step('run.abandoned', { runId, by: fc.constant('lead'), stopReason: fc.constant('Stalled') }),
  order('goal', { runId }),
  order('goal', { runId }),
  order('prompt', { text: fc.constant('Yes') }),
  order('stop', { runId }),
);

/** As on the server, each order has an id of its own, a goal a run id that is still unused, and only an open run is abandoned. */
const anyHistory = fc.array(anyStep, { minLength: 4, maxLength: 30, size: 'max' }).map((steps) =>
  steps
    .filter(
      ({ type, data }, index) =>
        (data.kind !== 'goal' && type !== 'run.abandoned') ||
        steps.findIndex((other) => other.data.runId === data.runId) === index,
    )
    .flatMap((each) =>
      each.type === 'run.abandoned'
        ? [{ type: 'run.started', data: { runId: each.data.runId, objective: 'Fix it' } }, each]
        : [each],
    )
    .map(({ type, data }, index) => ({
      type,
      data: type === 'order.issued' ? { ...data, orderId: `o${index}` } : data,
    })),
);

test('the roster and the inbox always equal the fold, and a replay of the effects gives the same rows', async () => {
  const workspaceId = await insertWorkspace(db, 'property');
  let agents = 0;
  await fc.assert(
    fc.asyncProperty(anyHistory, fc.integer({ min: 1, max: 5 }), async (history, size) => {
      const instanceId = `a${++agents}`;
      const events = [{ type: 'agent.registered', data: { name: 'Shop', config: {} } }, ...history].map(
        ({ type, data }, index) => prepare(instanceId, type, data, `e${index}`),
      );
      const replay = new AgentReplay();
      for (let from = 0; from < events.length; from += size) {
        // An event that is sent again must have no effect again.
        const again = events
          .slice(0, from)
          .filter(({ id }) => id)
          .slice(0, 2);
        await appendEvents(db, workspaceId, [again, ...events.slice(from, from + size).map((event) => [event])]);
        for (const stored of await readEvents(db, workspaceId, {
          instanceId,
          after: replay.state.core.changedAt,
          limit: 99,
        }))
          expect(replay.apply(tryDecode(stored))).toBeUndefined();

        const { core, config: profile } = replay.state;
        const [entry, inbox] = await Promise.all([
          findAgent(db, workspaceId, instanceId),
          readInbox(db, workspaceId, instanceId),
        ]);
        expect([entry.closed, entry.name, entry.config]).toEqual([core.closed === true, profile.name, profile.config]);
        // The fold keeps a stop on its run, and not among the orders that wait.
        const waiting = inbox.orders.filter(({ kind }) => kind !== 'stop');
        expect(waiting.map(({ orderId }) => orderId)).toEqual(core.pending.map(({ orderId }) => orderId));
      }
    }),
    { seed: 20_260_811, numRuns: 100 },
  );
  expect(await compareCommands(database.url, workspaceId)).toEqual([]);
});

test('every effect has its function, and neither they nor an index names an event', async () => {
  const { rows } = await sql<{ name: string; text: string }>`
    select proname as name, prosrc as text from pg_proc
    where pronamespace = current_schema()::regnamespace and proname not in ('append_events', 'apply_to_commands')
    union all select indexname, indexdef from pg_indexes where schemaname = current_schema()`.execute(db);
  const wanted = CATALOGUE.flatMap(({ effects }) => Object.keys(effects).map((name) => `effect_${name}`));
  expect(rows.map(({ name }) => name)).toEqual(expect.arrayContaining([...new Set(wanted)]));
  expect(rows.filter(({ text }) => EVENT_TYPES.some((type) => text.includes(type)))).toEqual([]);
});

test('migrating mends a roster and an inbox that the first release left wrong', async () => {
  const workspaceId = await insertWorkspace(db, 'released');
  for (const [type, data] of [
    ['agent.registered', { name: 'Shop', config: {} }],
    ['agent.closed', { by: 'lead' }],
    ['order.issued', { orderId: 'o1', kind: 'goal', by: 'lead', runId: 'g1' }],
    ['run.progressed', { runId: 'g1' }],
  ])
    await sql`select append_events(${workspaceId}, 1, '{0}', '{shop}', '{null}', '{null}', ${[type]}, '{null}', ${[JSON.stringify(data)]}, '{null}')`.execute(
      db,
    );
  const seen = async () => [
    (await findAgent(db, workspaceId, 'shop')).closed,
    (await readInbox(db, workspaceId, 'shop')).orders.length,
    (await rosterAt(db, workspaceId, 4)).length,
  ];
  expect(await seen()).toEqual([true, 1, 0]);
  await db.updateTable('workspaces').set({ commands_outdated: true }).where('id', '=', workspaceId).execute();
  await migrate(database.url);
  expect(await seen()).toEqual([false, 0, 1]);
});
