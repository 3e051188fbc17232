import { request } from 'node:http';
import { expect, test } from 'vitest';
import { event, start, teamsForFile } from '../../../testing/index.ts';

const { team, pair } = teamsForFile();

async function reporter() {
  const { muster, lead, pilot } = await pair();
  const route = `/v1/instances/${pilot.instanceId}/events`;
  const stored = async () =>
    (await muster.http('GET', `/v1/events?instanceId=${pilot.instanceId}&limit=1000`)).body.events.slice(2);
  const send = (body: string | Buffer, type: string) =>
    fetch(muster.url + route, {
      method: 'POST',
      body,
      headers: { authorization: `Bearer ${pilot.token}`, 'content-type': type },
    });
  return {
    muster,
    lead,
    pilot,
    route,
    stored,
    send,
    post: (body: unknown) => muster.http('POST', route, body, pilot.token),
  };
}

test('concurrent requests each get their own verdict, and an id is stored once', async () => {
  const { post, stored } = await reporter();
  const work = (id: string, key = id) => event('work.queued', { key }, { id });
  await post(work('taken'));
  const replies = await Promise.all([
    ...Array.from({ length: 8 }, () => post([work('same'), work('same')])),
    post([work('lost'), work('taken', 'other')]),
    post([work('twice', 'a'), work('twice', 'b')]),
    ...Array.from({ length: 8 }, (_, index) => post([work(`own-${index}`), work('taken')])),
  ]);
  expect(
    replies
      .slice(0, 8)
      .map(({ body }) => [body.accepted, body.duplicates])
      .sort(),
  ).toEqual([...Array(7).fill([0, 2]), [1, 1]]);
  expect(replies.slice(8, 10).map(({ status, body }) => [status, body.code, body.index])).toEqual(
    Array(2).fill([409, 'event_id_conflict', 1]),
  );
  const events = await stored();
  expect(events).toHaveLength(10);
  for (const [index, { body }] of replies.slice(10).entries())
    expect(events.find(({ id }: { id: string }) => id === `own-${index}`).position).toBe(body.position);
});

test('a bad event is refused as a problem, and nothing of its request is stored', async () => {
  const { post, stored } = await reporter();
  const { status, headers, body } = await post([start('r1'), event('run.ended', { outcome: 'finished' })]);
  expect([status, headers.get('content-type')]).toEqual([400, 'application/problem+json; charset=utf-8']);
  expect(body).toMatchObject({
    status: 400,
    code: 'invalid_field',
    index: 1,
    field: 'data.outcome',
    detail: expect.stringContaining('needs_human'),
  });
  expect((await post(Array(1001).fill(start('r1')))).status).toBe(413);
  expect((await post('{"type":')).body.code).toBe('invalid_json');
  expect(await stored()).toEqual([]);
});

test('a body past the limit is refused before it is sent', async () => {
  const { muster, pilot, route } = await reporter();
  const headers = {
    authorization: `Bearer ${pilot.token}`,
    'content-type': 'application/json',
    'content-length': 5_000_000,
  };
  const status = await new Promise((resolve) =>
    request(muster.url + route, { method: 'POST', headers }, (reply) => resolve(reply.statusCode))
      .on('error', () => {})
      .write('['),
  );
  expect(status).toBe(413);
});

test('NDJSON as people save it, and JSON as curl labels it, are the same as clean JSON', async () => {
  const { send, stored } = await reporter();
  const [first, second] = [start('r1'), event('work.started', { key: '#é' })].map((each) => JSON.stringify(each));
  expect((await send(`\ufeff${first}\r\n\r\n${second}\r\n`, 'application/x-ndjson')).status).toBe(200);
  expect((await send(`\ufeff[${first},${second}]`, 'application/x-www-form-urlencoded')).status).toBe(200);
  const data = (await stored()).map((each: { data: object }) => each.data);
  expect([data.length, data.slice(0, 2)]).toEqual([4, data.slice(2)]);
  expect(await (await send(`${first}\n\n{oops`, 'application/x-ndjson')).json()).toMatchObject({
    index: 1,
    detail: expect.stringMatching(/^Line 3 /),
  });
});

test("sentAt corrects a sender's clock, and no time lies ahead of the server's", async () => {
  const { post, stored } = await reporter();
  const inHours = (hours: number) => new Date(Date.now() + hours * 3_600_000).toISOString();
  await post({ sentAt: inHours(-2), events: [{ ...start('r1'), at: inHours(-3) }] });
  await post({ ...start('r2'), at: inHours(24) });
  const hoursBefore = (await stored()).map(
    ({ at, recordedAt }: { at: string; recordedAt: string }) => (Date.parse(recordedAt) - Date.parse(at)) / 3_600_000,
  );
  expect(hoursBefore).toEqual([expect.closeTo(1, 2), expect.closeTo(0, 2)]);
  expect(hoursBefore[1]).toBeGreaterThanOrEqual(0);
});

test('registering an id again changes nothing and gives no token', async () => {
  const { muster } = await team();
  const instanceId = 'box/shop é?#';
  const register = (name: string) => muster.http('POST', '/v1/instances', { name, instanceId }, muster.runnerToken);
  expect([(await register('shop')).status, await register('other')]).toMatchObject([
    201,
    { status: 200, text: JSON.stringify({ instanceId, name: 'shop' }) },
  ]);
  await muster.agent(instanceId, muster.runnerToken).report(start('r1'));
  expect((await muster.lead.see(instanceId)).activity).toBe('working');
});

test('a change keeps what it leaves out, and null clears', async () => {
  const { muster, lead, pilot } = await pair({ mergeAuthority: 'pr', maxTokens: 5 });
  const patch = async (body: object) => (await muster.http('PATCH', `/v1/instances/${pilot.instanceId}`, body)).body;
  expect((await patch({ name: 'Cart', config: { maxTokens: null, instructions: 'Be brief' } })).config).toEqual({
    mergeAuthority: 'pr',
    instructions: 'Be brief',
  });
  expect(await lead.see('Cart')).toMatchObject({ mergeAuthority: 'pr', config: { instructions: 'Be brief' } });
  await patch({ supervisorId: null });
  expect((await lead.status()).total).toBe(0);
});

test('the graph refuses a cycle, and a depth over 8 however it is reached', async () => {
  const { muster, lead } = await team();
  const chain = [lead];
  for (let depth = 1; depth <= 8; depth++)
    chain.push(await muster.register(`Level ${depth}`, { supervisorId: chain.at(-1)?.instanceId }));
  const refusal = async (method: string, route: string, body: object) => {
    const reply = await muster.http(method, route, body);
    return [reply.status, reply.body.code];
  };
  const top = `/v1/instances/${lead.instanceId}`;
  expect(await refusal('POST', '/v1/instances', { name: 'Deep', supervisorId: chain[8]?.instanceId })).toEqual([
    409,
    'supervision_too_deep',
  ]);
  expect(await refusal('PATCH', top, { supervisorId: muster.leadId })).toEqual([409, 'supervision_too_deep']);
  expect(await refusal('PATCH', top, { supervisorId: chain[2]?.instanceId })).toEqual([409, 'supervision_cycle']);
  expect(await refusal('PATCH', top, { supervisorId: 'nobody' })).toEqual([404, 'agent_not_found']);
});

test('a revoked token stops working at once, and its replacement keeps the machine’s agents', async () => {
  const { muster, lead } = await team();
  const create = async () =>
    (await muster.http('POST', '/v1/tokens', { kind: 'runner', instanceId: lead.instanceId, machine: 'laptop' })).body;
  const first = await create();
  const { instanceId } = (await muster.http('POST', '/v1/instances', { name: 'shop' }, first.token)).body;
  const report = async (token: string) =>
    (await muster.http('POST', `/v1/instances/${instanceId}/events`, start('r1'), token)).status;
  expect([await report(first.token), await report(muster.runnerToken)]).toEqual([200, 403]);
  expect((await muster.http('DELETE', `/v1/tokens/${first.id}`)).status).toBe(204);
  expect([await report(first.token), await report((await create()).token)]).toEqual([401, 200]);
  expect((await muster.http('GET', '/v1/tokens')).text).not.toContain('mst_');
});

test('OpenAPI describes each event from its schema', async () => {
  const { muster } = await team();
  const { body, text } = await muster.http('GET', '/openapi.json', undefined, '');
  expect(body.paths).toHaveProperty(['/v1/instances/{id}/events', 'post', 'requestBody']);
  for (const word of ['tree.observed', 'filesOmitted', 'needs_human', 'maxCharsPerMessage'])
    expect(text).toContain(word);
});
