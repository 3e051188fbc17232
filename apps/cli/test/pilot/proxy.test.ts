import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { fetchInbox, request } from '../../../../packages/pilot/src/delivery/request.ts';
import { Spool } from '../../../../packages/pilot/src/delivery/spool.ts';
import { runCli, scratchFolder } from '../support/index.ts';

/** Answers every request itself, and calls its answer JSON. */
async function proxy(status, body) {
  const http = createServer((incoming, response) => {
    incoming.resume().on('end', () => response.writeHead(status, { 'content-type': 'application/json' }).end(body));
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  onTestFinished(() => http.close().closeAllConnections());
  return { url: `http://127.0.0.1:${http.address().port}`, token: 'runner' };
}

test.each([
  [502, ''],
  [503, '<html>Service Unavailable</html>'],
  [504, '{"message":"Gateway Ti'],
  [502, 'null'],
  [403, '{"code":403,"message":"Blocked"}'],
  [413, '{"code":"PayloadTooLarge"}'],
  [200, ''],
  [200, 'null'],
])("a proxy's %i with %j is an outage for every sender", async (status, body) => {
  const server = await proxy(status, body);
  const error = { code: 'unexpected_reply', message: expect.stringContaining(`answered ${status}`) };
  const spool = new Spool(scratchFolder(), server);
  spool.append({ instanceId: 'shop', name: 'shop' }, [{ type: 'run.progressed', data: {} }]);
  expect(await spool.flush(server)).toMatchObject({ pending: 1, losses: [], error });
  await expect(fetchInbox(server, 'shop', 0)).rejects.toMatchObject(error);
  await expect(request(server, 'GET', '/v1/tokens')).rejects.toMatchObject(error);
});

test('JSON that is no inbox is not taken for one', async () => {
  await expect(fetchInbox(await proxy(200, '{"ok":true}'), 'shop', 0)).rejects.toThrow('gave no inbox');
});

test('`muster report` keeps its event behind an empty 502, and exits with 0', async () => {
  const { url, token } = await proxy(502, '');
  const env = { MUSTER_URL: url, MUSTER_TOKEN: token, MUSTER_DATA_DIR: scratchFolder() };
  const result = await runCli(['report', 'message', 'Done.', '--instance', 'shop'], { env });
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('1 events wait on disk') });
});
