import { expect, test } from 'vitest';
import { event, musterForFile, start, until } from '../../../testing/index.ts';

const muster = musterForFile();

test("one workspace's flood gets 429, and another is served meanwhile", async () => {
  const [loud, quiet] = [await muster.workspace(), await muster.workspace()];
  const [flooder, shop] = [await loud.register('Flooder'), await quiet.register('Shop')];
  const events = Array.from({ length: 15 }, () =>
    event('message.recorded', { role: 'tool', text: 'x '.repeat(125_000) }),
  );
  // Holding the log makes the flood outrun Postgres on any machine.
  const release = await muster.hold(`select from log_heads where workspace_id = ${loud.id} for update`);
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

  await shop.report(start());
  await quiet.projected();
  expect((await quiet.lead.status()).counts.working).toBe(1);
  await release();
  await Promise.all(flood);
  const stored = await muster.sql(`select from messages where workspace_id = ${loud.id}`);
  expect(stored.length).toBeGreaterThan(0);
  expect(stored.length).toBe(replies.filter(({ status }) => status === 200).length * events.length);
  await loud.lead.tool('orchestration_send_prompt', { instanceId: 'Flooder', prompt: 'Stop that.' });
  await Promise.all(polls);
});

test.each([
  ['searches', 'subordinate_history', { query: 'cart' }, 'messages'],
  ['reads of the past', 'subordinate_status', { asOf: '3' }, 'saved_states'],
])("one workspace's flood of %s is refused, and another's waits behind one at most", async (_, tool, args, table) => {
  const [loud, quiet] = [await muster.workspace(), await muster.workspace()];
  for (const { register } of [loud, quiet]) await (await register('Shop')).report(start());
  await Promise.all([loud.projected(), quiet.projected()]);
  const release = await muster.hold(`lock table ${table}`);
  const ended = [];
  const call = async (name, { lead }) => ended.push([name, (await lead.attempt(tool, args)).error]);
  const flood = Array.from({ length: 40 }, () => call('loud', loud));
  await until('the flood is refused', () => ended.length >= 23);
  expect(ended).toEqual(Array(23).fill(['loud', 'overloaded']));
  const other = call('quiet', quiet);
  await until("the other workspace's read has begun", async () => (await muster.waitingFor(table)) === 2);
  await release();
  await Promise.all([...flood, other]);
  expect(ended.slice(23).map(([, error]) => error)).toEqual(Array(18).fill(undefined));
});

test("one workspace's reads leave connections for another's writes", async () => {
  const [loud, quiet] = [await muster.workspace(), await muster.workspace()];
  const shop = await quiet.register('Shop');
  await quiet.projected();
  const release = await muster.hold('lock table summaries');
  const flood = Array.from({ length: 40 }, () => loud.lead.status());
  await until('the reads wait', async () => (await muster.waitingFor('summaries')) >= 4);
  expect(await shop.report(event('agent.connected'))).toMatchObject({ accepted: 1 });
  await release();
  expect((await Promise.all(flood)).map(({ total }) => total)).toEqual(Array(40).fill(0));
});
