import { Webhook } from 'standardwebhooks';
import { expect, type TestContext } from 'vitest';
import { Receiver, until } from '../faults/rig/index.ts';
import type { Api } from './api.ts';
import { act } from './events.ts';

export const SECRET_PATH = '/services/T0/B0/the-path-is-a-credential';

/** Sets a workspace's webhook, and reads what arrives as a receiver would: by the convention's own library. */
export async function listenTo(workspace: Api, { onTestFinished }: TestContext, setting: object = {}) {
  const receiver = await Receiver.start();
  onTestFinished(() => receiver.close());
  const set = await workspace.http('PUT', '/v1/webhook', { url: receiver.url + SECRET_PATH, ...setting });
  expect(set.status, set.text).toBe(200);
  const { secret } = set.body;
  const all = () =>
    receiver.received.map(({ body, headers }) => JSON.parse(JSON.stringify(new Webhook(secret).verify(body, headers))));
  const notices = () => all().filter(({ data }) => data.name !== 'Marker');
  const deliveries = async () => (await workspace.http('GET', '/v1/webhook')).body.deliveries;

  /** Has a later act told and every delivery settled, so that what has not come by then never will. */
  async function settled() {
    const marker = await workspace.register('Marker', { config: { mergeAuthority: 'none' } });
    await marker.report(act('push.force'));
    await until('the marker is told of', () => all().some(({ data }) => data.instanceId === marker.instanceId));
    await until('all is sent', async () => (await deliveries()).every(({ state }) => state !== 'pending'));
    return notices();
  }

  const heard = (count: number) => until(`${count} notices`, () => notices().length >= count && notices(), 45_000);
  return { receiver, secret, deliveries, heard, settled };
}
