import { describe, expect, test } from 'vitest';
import { listenTo, musterForFile } from '../../../testing/index.ts';

const muster = musterForFile();

describe.concurrent('setting a webhook', () => {
  test('again keeps the secret, unless it is to be rotated', async (context) => {
    const workspace = await muster.workspace();
    const { receiver, secret } = await listenTo(workspace, context);
    const secretAfter = async (more = {}) =>
      (await workspace.http('PUT', '/v1/webhook', { url: receiver.url, ...more })).body.secret;
    expect(await secretAfter()).toBe(secret);
    expect(await secretAfter({ rotateSecret: true })).not.toBe(secret);
  });

  test('refuses a bad URL or type, and does not repeat the URL', async () => {
    const { http } = await muster.workspace();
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
