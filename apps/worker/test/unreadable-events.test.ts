import { EVENT_VERSION } from '@muster/domain';
import { expect, test } from 'vitest';
import { event, musterForFile, start, type TestAgent, until, type Workspace } from '../../../testing/index.ts';

const muster = musterForFile();

const current = ({ lead, projected }: Workspace) => projected().then(() => lead.status());

/** Appends what the API would refuse. */
const smuggle = ({ id }: Workspace, { instanceId }: TestAgent, version: number, type: string, data: object) =>
  muster.sql(`select append_events(${id}, ${version}, '{0}', '{${instanceId}}', '{null}', '{null}', '{${type}}', '{null}',
    array['${JSON.stringify(data)}']::json[], '{null}')`);

test.for([
  ['of the wrong shape', 'run.progressed', { iteration: 'many' }],
  ['of an unknown type', 'run.exploded', {}],
  ['that the fold throws on', 'run.paused', { reason: 'other', until: 'teatime' }],
])('an event %s degrades its agent alone, live and in a rebuild', async ([, type, data]) => {
  const workspace = await muster.workspace();
  const [shop, docs] = [await workspace.register('Shop'), await workspace.register('Docs')];
  await shop.report(start());
  await smuggle(workspace, shop, EVENT_VERSION, type, data);
  await docs.report(start());
  await shop.report(event('work.started', { key: '#7' }));

  const live = await current(workspace);
  expect(live.roster).toMatchObject({ unknown: ['Shop'], working: ['Docs'] });
  expect(await workspace.lead.see('Shop')).toMatchObject({ reason: 'degraded', workItem: { key: '#7' } });
  expect((await workspace.http('GET', '/metrics')).text).toMatch(/^muster_fold_failures 1$/m);

  const { id } = (await workspace.http('POST', '/v1/rebuilds')).body;
  await until(
    'it is rebuilt',
    async () => (await workspace.http('GET', `/v1/rebuilds/${id}`)).body.state === 'done',
    30_000,
  );
  expect((await current(workspace)).subordinates).toEqual(live.subordinates);
});

test('an event of a newer version makes the worker wait in that workspace, and is never skipped', async () => {
  const [workspace, other] = [await muster.workspace(), await muster.workspace()];
  const shop = await workspace.register('Shop');
  await shop.report(start());
  await smuggle(workspace, shop, EVENT_VERSION + 1, 'work.started', { key: '#7' });
  await shop.report(event('run.progressed'));
  await until('the worker says why it waits', () => muster.logs().includes('position 4 is from a newer Muster'));
  expect(await workspace.lead.status()).toMatchObject({
    position: 3,
    stale: { eventsBehind: 2 },
    counts: { working: 1 },
  });
  await (await other.register('Docs')).report(start());
  expect((await current(other)).counts.working).toBe(1);

  // To the worker, this is the same as its own upgrade.
  await muster.sql(
    `set muster.erasure = on; update events set version = ${EVENT_VERSION} where workspace_id = ${workspace.id}`,
  );
  expect((await current(workspace)).subordinates).toMatchObject([{ activity: 'working', workItem: { key: '#7' } }]);
});
