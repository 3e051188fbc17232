import { describe, expect, test } from 'vitest';
import { Receiver, until } from '../../../../faults/rig/index.ts';
import { useStage } from '../machinery/stage.ts';
import { act, listenTo, SECRET_PATH } from './owner.ts';

const stage = useStage({ env: { MUSTER_LOG_LEVEL: 'trace', MUSTER_WEBHOOK_HOSTS: 'example.com, 127.0.0.1' } });

describe.concurrent('a delivery', () => {
  test('is sent again under the same id until it is taken, and logs no URL or secret', async (context) => {
    const tenant = await stage.workspace();
    const { receiver, secret, heard, deliveries } = await listenTo(tenant, context);
    receiver.answer = (response) =>
      [() => response.writeHead(500).end(), () => response.destroy(), () => response.end()][
        receiver.received.length - 1
      ]();
    await (await tenant.register('Shop')).report(act('deploy'));
    await heard(3);
    expect(new Set(receiver.received.map(({ headers, body }) => headers['webhook-id'] + body)).size).toBe(1);
    await context.expect.poll(deliveries, { timeout: 20_000 }).toMatchObject([{ state: 'delivered', attempts: 3 }]);
    expect(await stage.sql(`select body from webhook_deliveries where workspace_id = ${tenant.id}`)).toEqual([
      { body: null },
    ]);

    expect(stage.logs()).toContain('the receiver answered 500');
    for (const hidden of [SECRET_PATH, receiver.url, secret.slice(6)]) expect(stage.logs()).not.toContain(hidden);
  });

  test('is given up after its last attempt, and at once on 410', async (context) => {
    const tenant = await stage.workspace();
    const { receiver, heard, deliveries } = await listenTo(tenant, context);
    const shop = await tenant.register('Shop');
    const latest = () =>
      until('it is settled', async () => (await deliveries()).every(({ state }) => state === 'failed') && deliveries());
    receiver.answer = (response) => response.writeHead(410).end();
    await shop.report(act('deploy'));
    await heard(1);
    expect(await latest()).toMatchObject([{ attempts: 1, error: 'the receiver answered 410' }]);

    receiver.answer = (response) => response.writeHead(503).end();
    await shop.report(act('deploy'));
    await heard(2);
    await stage.sql(
      `update webhook_deliveries set attempts = 12 where workspace_id = ${tenant.id} and state = 'pending'`,
    );
    expect((await latest())[0]).toMatchObject({ attempts: 13, error: 'the receiver answered 503' });
  });

  test('follows no redirect', async (context) => {
    const tenant = await stage.workspace();
    const { receiver } = await listenTo(tenant, context);
    receiver.answer = (response) => response.writeHead(307, { location: `${receiver.url}/elsewhere` }).end();
    const { body } = await tenant.http('POST', '/v1/webhook/test');
    expect(body).toMatchObject({ state: 'failed', error: expect.stringContaining('no redirect') });
    expect(receiver.received.map(({ path }) => path)).toEqual([SECRET_PATH]);
  });

  test("goes only to the operator's hosts", async (context) => {
    const tenant = await stage.workspace();
    const { receiver } = await listenTo(tenant, context);
    await tenant.http('PUT', '/v1/webhook', { url: receiver.url.replace('127.0.0.1', 'localhost') });
    expect((await tenant.http('POST', '/v1/webhook/test')).body.error).toContain('MUSTER_WEBHOOK_HOSTS');
    expect(receiver.received).toEqual([]);
  });
});

describe.concurrent('setting a webhook', () => {
  test('by command: set, test, show and remove', async ({ onTestFinished }) => {
    const { cli } = await stage.workspace();
    const receiver = await Receiver.start();
    onTestFinished(() => receiver.close());
    const set = await cli(['webhook', 'set', '-', '--on', 'agent.stalled'], `\ufeff${receiver.url}${SECRET_PATH}\r\n`);
    expect(set).toMatchObject({ code: 0, stdout: expect.stringMatching(/^whsec_\S{44}\n$/) });
    expect(await cli(['webhook', 'test'])).toMatchObject({ code: 0 });
    expect(receiver.received).toMatchObject([{ path: SECRET_PATH }]);
    receiver.answer = (response) => response.writeHead(404).end();
    expect(await cli(['webhook', 'test'])).toMatchObject({ code: 1, stderr: expect.stringContaining('answered 404') });

    const { stdout } = await cli(['webhook', 'show']);
    expect(stdout).toMatch(/is told of agent.stalled\.\n.*\n.*webhook.test +failed.*\n.*webhook.test +delivered/);
    expect(stdout).not.toContain(SECRET_PATH);
    expect(await cli(['webhook', 'remove'])).toMatchObject({ code: 0 });
    expect(await cli(['webhook', 'test'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('has no webhook'),
    });
  });

  test('again keeps the secret, unless it is to be rotated', async (context) => {
    const tenant = await stage.workspace();
    const { receiver, secret } = await listenTo(tenant, context);
    const secretAfter = async (more = {}) =>
      (await tenant.http('PUT', '/v1/webhook', { url: receiver.url, ...more })).body.secret;
    expect(await secretAfter()).toBe(secret);
    expect(await secretAfter({ rotateSecret: true })).not.toBe(secret);
  });

  test('refuses a bad URL or type, and does not repeat the URL', async () => {
    const { http } = await stage.workspace();
    for (const [field, setting] of [
      ['url', { url: 'example.invalid/hidden' }],
      ['url', { url: 'ftp://example.invalid/hidden' }],
      ['url', { url: 'https://me:hidden@example.invalid/' }],
      ['url', { url: `https://example.invalid/${'hidden'.repeat(400)}` }],
      ['types[0]', { url: 'https://example.invalid/', types: ['idle'] }],
      ['types', { url: 'https://example.invalid/', types: [] }],
    ]) {
      const { status, body, text } = await http('PUT', '/v1/webhook', setting);
      expect([status, body.field]).toEqual([400, field]);
      expect(text).not.toContain('hidden');
    }
    expect((await http('GET', '/v1/webhook')).status).toBe(404);
  });
});
