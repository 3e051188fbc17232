import { expect, test, vi } from 'vitest';
import { answers, event, fillTeam, lengthenLog, musterForTest, workAnswers } from '../../../testing/index.ts';

const soon = <Result>(check: () => Promise<Result>) => vi.waitFor(check, { timeout: 40_000, interval: 25 });

test('a rebuild beside writers keeps every read whole and current, and leaves one generation', async () => {
  const muster = await musterForTest();
  const { docs } = await fillTeam(muster);
  await lengthenLog(muster.databaseUrl, ['shop', 'helper'], 500);
  await muster.projected();
  const before = await muster.lead.see('shop');

  const started = await muster.http('POST', '/v1/rebuilds');
  expect(started).toMatchObject({ status: 202, body: { state: 'running', done: 0 } });
  for (let round = 0, state = 'running'; state === 'running'; round++) {
    await docs.report(event('work.started', { key: `#${round}` }));
    const reply = await muster.lead.status({ instanceId: 'docs' });
    expect([reply.total, reply.subordinates[0]?.workItem?.key]).toEqual([2, `#${round}`]);
    ({ state } = (await muster.http('GET', `/v1/rebuilds/${started.body.id}`)).body);
    expect(['running', 'done']).toContain(state);
  }
  expect(await muster.lead.see('shop')).toEqual(before);
  await soon(async () => expect(await muster.sql('select generation from generations')).toEqual([{ generation: 2 }]));
  expect(await muster.sql('select distinct generation from facts')).toEqual([{ generation: 2 }]);
  await muster.verify();
});

test('views of an older fold are never read, and are rebuilt unasked', async () => {
  const muster = await musterForTest();
  await fillTeam(muster);
  const [before, workBefore] = [await answers(muster), await workAnswers(muster)];
  await muster.sql("update generations set fold_version = 0; update summaries set pulse = '[]'");
  const reply = await muster.lead.attempt('subordinate_status');
  if (!reply.success) expect(reply.error).toBe('not_ready');
  else expect(reply.counts.working).toBe(2);
  await soon(async () => expect(await answers(muster)).toEqual(before));
  expect(await workAnswers(muster)).toEqual(workBefore);
  expect((await muster.http('GET', '/v1/rebuilds')).body.rebuilds).toMatchObject([{ state: 'done' }]);
});
