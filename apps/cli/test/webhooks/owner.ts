import { Webhook } from 'standardwebhooks';
import { expect, type TestContext } from 'vitest';
import { Receiver, until } from '../../../../faults/rig/index.ts';
import type { Tenant } from '../machinery/stage.ts';
import { event } from '../support/index.ts';

export const SECRET_PATH = '/services/T0/B0/the-path-is-a-credential';

export const asked = (question: string) => event('run.paused', { reason: 'question', question });
export const act = (kind: string, ok: boolean | null = true, summary = kind) =>
  event('act.recorded', { kind, summary, ok });

/** Sets a workspace's webhook, and reads what arrives as a receiver would: by the convention's own library. */
export async function listenTo(tenant: Tenant, { onTestFinished }: TestContext, setting: object = {}) {
  const receiver = await Receiver.start();
  onTestFinished(() => receiver.close());
  const set = await tenant.http('PUT', '/v1/webhook', { url: receiver.url + SECRET_PATH, ...setting });
  expect(set.status, set.text).toBe(200);
  const { secret } = set.body;
  const all = () =>
    receiver.received.map(({ body, headers }) => JSON.parse(JSON.stringify(new Webhook(secret).verify(body, headers))));
  const notices = () => all().filter(({ data }) => data.name !== 'Marker');
  const deliveries = async () => (await tenant.http('GET', '/v1/webhook')).body.deliveries;

  /** Has a later act told and every delivery settled, so that what has not come by then never will. */
  async function settled() {
    const marker = await tenant.register('Marker', { config: { mergeAuthority: 'none' } });
    await marker.report(act('push.force'));
    await until('the marker is told of', () => all().some(({ data }) => data.instanceId === marker.instanceId));
    await until('all is sent', async () => (await deliveries()).every(({ state }) => state !== 'pending'));
    return notices();
  }

  const heard = (count: number) => until(`${count} notices`, () => notices().length >= count && notices(), 45_000);
  return { receiver, secret, deliveries, heard, settled };
}
