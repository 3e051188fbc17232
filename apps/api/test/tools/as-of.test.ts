import { expect, test } from 'vitest';
import { answers, event, fillTeam, lengthenLog, musterForTest, stretchOfWork } from '../../../../testing/index.ts';

test('asOf gives the answers that were given then, by position or by time', async () => {
  const muster = await musterForTest();
  const { shop } = await fillTeam(muster);
  await lengthenLog(muster.databaseUrl, ['helper'], 250);
  await shop.report(stretchOfWork(5));
  await muster.projected();
  const queries = [{}, { instanceId: 'manual' }, { scope: 'direct', detail: 'summary' }, { has: 'warnings', limit: 1 }];
  const then = await Promise.all(queries.map((args) => answers(muster, args)));
  const { position } = await muster.lead.status();

  await shop.report(event('run.ended', { outcome: 'failed' }));
  await muster.register('Newcomer');
  await muster.http('PATCH', '/v1/instances/helper', { supervisorId: 'docs', name: 'Aide' });
  const recordedAt = (await muster.http('GET', `/v1/events?after=${position - 1}&limit=1`)).body.events[0].recordedAt;
  for (const asOf of [position, recordedAt])
    expect(await Promise.all(queries.map((args) => answers(muster, { ...args, asOf })))).toEqual(then);

  expect((await muster.lead.status({ asOf: position })).warnings).toMatchObject([{ code: 'replayed' }]);
  expect((await muster.lead.status({ asOf: '2001-01-01T00:00:00+02:00' })).total).toBe(0);
  expect((await muster.lead.status({ asOf: 5 })).roster.unknown).toEqual(['Shop', 'Docs', 'Gone']);
  const future = await muster.lead.status({ asOf: '2999-01-01T00:00:00Z' });
  expect([future.counts.stalled, future.warnings?.[1]?.code]).toEqual([0, 'as_of_future']);

  expect((await shop.status({ asOf: position, scope: 'all' })).subordinates).toMatchObject([{ name: 'Helper' }]);
  expect((await shop.status({ asOf: position + 3, scope: 'all' })).total).toBe(0);
  expect((await shop.attempt('subordinate_status', { asOf: position, instanceId: 'docs' })).error).toBe(
    'agent_not_found',
  );
  for (const [asOf, cause] of [
    [position + 4, 'outside the log'],
    ['2026-08-11T01:53:00', 'no time zone'],
    ['yesterday', 'RFC 3339'],
  ])
    expect((await muster.lead.attempt('subordinate_status', { asOf })).message).toContain(cause);
});

test('a large team keeps its budget, and any member can be seen in full', async () => {
  const muster = await musterForTest();
  const ids = Array.from({ length: 230 }, (_, index) => `coder-${1000 + index}`);
  await Promise.all(ids.map((instanceId) => muster.register(instanceId, { instanceId })));
  await lengthenLog(muster.databaseUrl, ids, ids.length);
  await muster.projected();
  const last = await answers(muster, { instanceId: 'coder-1229' });
  expect(await answers(muster, { instanceId: 'coder-1229', asOf: last.position })).toEqual(last);
  const { content, total } = await muster.lead.attempt('subordinate_status', { asOf: last.position, maxBytes: 4000 });
  expect(total).toBe(230);
  expect(Buffer.byteLength(content)).toBeLessThanOrEqual(4000);
});
