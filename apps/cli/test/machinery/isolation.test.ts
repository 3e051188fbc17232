import { EVENT_VERSION } from '@muster/domain';
import { expect, test } from 'vitest';
import { until } from '../../../../faults/rig/index.ts';
import { event, type TestAgent } from '../support/index.ts';
import { started, type Tenant, useStage } from './stage.ts';

const stage = useStage();

const current = ({ lead }: Tenant) =>
  until('status is current', () => lead.status().then((reply) => !reply.stale && reply));

/** Appends what the API would refuse. */
const smuggle = ({ id }: Tenant, { instanceId }: TestAgent, version: number, type: string, data: object) =>
  stage.sql(`select append_events(${id}, ${version}, '{0}', '{${instanceId}}', '{null}', '{null}', '{${type}}', '{null}',
    array['${JSON.stringify(data)}']::json[], '{null}')`);

test("one workspace's flood gets 429, and another is served meanwhile", async () => {
  const [loud, quiet] = [await stage.workspace(), await stage.workspace()];
  const [flooder, shop] = [await loud.register('Flooder'), await quiet.register('Shop')];
  const events = Array.from({ length: 15 }, () =>
    event('message.recorded', { role: 'tool', text: 'x '.repeat(125_000) }),
  );
  // Holding the log makes the flood outrun Postgres on any machine.
  const release = await stage.hold(`select from log_heads where workspace_id = ${loud.id} for update`);
  const replies = [];
  const flood = [
    ...Array.from({ length: 10 }, async () =>
      replies.push(await loud.http('POST', `/v1/instances/${flooder.instanceId}/events`, { events })),
    ),
    ...Array.from({ length: 30 }, (_, index) => loud.http('POST', '/v1/instances', { name: `More ${index}` })),
  ];
  const polls = Array.from({ length: 30 }, () => flooder.inbox(60_000));
  const refused = await until('a write is refused', () => replies.find(({ status }) => status === 429));
  expect([refused.headers.get('retry-after'), refused.body.code]).toEqual(['1', 'overloaded']);

  await shop.report(started());
  expect((await current(quiet)).counts.working).toBe(1);
  await release();
  await Promise.all(flood);
  const stored = await stage.sql(`select from messages where workspace_id = ${loud.id}`);
  expect(stored.length).toBe(replies.filter(({ status }) => status === 200).length * events.length);
  await loud.lead.tool('orchestration_send_prompt', { instanceId: 'Flooder', prompt: 'Stop that.' });
  await Promise.all(polls);
});

test.for([
  ['of the wrong shape', 'run.progressed', { iteration: 'many' }],
  ['of an unknown type', 'run.exploded', {}],
  ['that the fold throws on', 'run.paused', { reason: 'other', until: 'teatime' }],
])('an event %s degrades its agent alone, live and in a rebuild', async ([, type, data]) => {
  const tenant = await stage.workspace();
  const [shop, docs] = [await tenant.register('Shop'), await tenant.register('Docs')];
  await shop.report(started());
  await smuggle(tenant, shop, EVENT_VERSION, type, data);
  await docs.report(started());
  await shop.report(event('work.started', { key: '#7' }));

  const live = await current(tenant);
  expect(live.roster).toMatchObject({ unknown: ['Shop'], working: ['Docs'] });
  expect(await tenant.lead.see('Shop')).toMatchObject({ reason: 'degraded', workItem: { key: '#7' } });
  expect((await tenant.http('GET', '/metrics')).text).toMatch(/^muster_fold_failures 1$/m);

  const { id } = (await tenant.http('POST', '/v1/rebuilds')).body;
  await until(
    'it is rebuilt',
    async () => (await tenant.http('GET', `/v1/rebuilds/${id}`)).body.state === 'done',
    30_000,
  );
  expect((await current(tenant)).subordinates).toEqual(live.subordinates);
});

test('an event of a newer version makes the worker wait in that workspace, and is never skipped', async () => {
  const [tenant, other] = [await stage.workspace(), await stage.workspace()];
  const shop = await tenant.register('Shop');
  await shop.report(started());
  await smuggle(tenant, shop, EVENT_VERSION + 1, 'work.started', { key: '#7' });
  await shop.report(event('run.progressed'));
  await until('the worker says why it waits', () => stage.logs().includes('position 4 is from a newer Muster'));
  expect(await tenant.lead.status()).toMatchObject({ position: 3, stale: { eventsBehind: 2 }, counts: { working: 1 } });
  await (await other.register('Docs')).report(started());
  expect((await current(other)).counts.working).toBe(1);

  // To the worker, this is the same as its own upgrade.
  await stage.sql(
    `set muster.erasure = on; update events set version = ${EVENT_VERSION} where workspace_id = ${tenant.id}`,
  );
  expect((await current(tenant)).subordinates).toMatchObject([{ activity: 'working', workItem: { key: '#7' } }]);
});
