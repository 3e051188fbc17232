import { beforeAll, describe, expect, test, vi } from 'vitest';
import { act, listenTo, musterForFile, SECRET_PATH, until } from '../../../../testing/index.ts';

const muster = musterForFile();
beforeAll(() => {
  vi.stubEnv('MUSTER_WEBHOOK_HOSTS', 'example.com, 127.0.0.1');
  return vi.unstubAllEnvs;
});

describe.concurrent('a delivery', () => {
  test('is sent again under the same id until it is taken, and logs no URL or secret', async (context) => {
    const workspace = await muster.workspace();
    const { receiver, secret, heard, deliveries } = await listenTo(workspace, context);
    receiver.answer = (response) =>
      [() => response.writeHead(500).end(), () => response.destroy(), () => response.end()][
        receiver.received.length - 1
      ]();
    await (await workspace.register('Shop')).report(act('deploy'));
    await heard(3);
    expect(new Set(receiver.received.map(({ headers, body }) => headers['webhook-id'] + body)).size).toBe(1);
    await context.expect.poll(deliveries, { timeout: 20_000 }).toMatchObject([{ state: 'delivered', attempts: 3 }]);
    expect(await muster.sql(`select body from webhook_deliveries where workspace_id = ${workspace.id}`)).toEqual([
      { body: null },
    ]);

    expect(muster.logs()).toContain('the receiver answered 500');
    for (const hidden of [SECRET_PATH, receiver.url, secret.slice(6)]) expect(muster.logs()).not.toContain(hidden);
  });

  test('is given up after its last attempt, and at once on 410', async (context) => {
    const workspace = await muster.workspace();
    const { receiver, heard, deliveries } = await listenTo(workspace, context);
    const shop = await workspace.register('Shop');
    const latest = () =>
      until('it is settled', async () => (await deliveries()).every(({ state }) => state === 'failed') && deliveries());
    receiver.answer = (response) => response.writeHead(410).end();
    await shop.report(act('deploy'));
    await heard(1);
    expect(await latest()).toMatchObject([{ attempts: 1, error: 'the receiver answered 410' }]);

    receiver.answer = (response) => response.writeHead(503).end();
    await shop.report(act('deploy'));
    await heard(2);
    await muster.sql(
      `update webhook_deliveries set attempts = 12 where workspace_id = ${workspace.id} and state = 'pending'`,
    );
    expect((await latest())[0]).toMatchObject({ attempts: 13, error: 'the receiver answered 503' });
  });

  test('follows no redirect', async (context) => {
    const workspace = await muster.workspace();
    const { receiver } = await listenTo(workspace, context);
    receiver.answer = (response) => response.writeHead(307, { location: `${receiver.url}/elsewhere` }).end();
    const { body } = await workspace.http('POST', '/v1/webhook/test');
    expect(body).toMatchObject({ state: 'failed', error: expect.stringContaining('no redirect') });
    expect(receiver.received.map(({ path }) => path)).toEqual([SECRET_PATH]);
  });

  test("goes only to the operator's hosts", async (context) => {
    const workspace = await muster.workspace();
    const { receiver } = await listenTo(workspace, context);
    await workspace.http('PUT', '/v1/webhook', { url: receiver.url.replace('127.0.0.1', 'localhost') });
    expect((await workspace.http('POST', '/v1/webhook/test')).body.error).toContain('MUSTER_WEBHOOK_HOSTS');
    expect(receiver.received).toEqual([]);
  });
});
