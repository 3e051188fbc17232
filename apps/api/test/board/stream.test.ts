import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import jsonPatch from 'fast-json-patch';
import { expect, onTestFinished, test } from 'vitest';
import { ask, musterForFile, start } from '../../../../testing/index.ts';

const muster = musterForFile({ apis: 2 });

/** Follows one view as the page does. `held` is what the page would hold, and may be handed to another stream. */
async function follow(team, held = { name: 'fleet', query: {} }, token = team.opsToken) {
  const left = new AbortController();
  onTestFinished(() => left.abort());
  const watch = encodeURIComponent(JSON.stringify([{ ...held, value: undefined }]));
  const headers = { authorization: `Bearer ${token}` };
  const { body } = await fetch(`${team.url}/v1/board/live?watch=${watch}`, { headers, signal: left.signal });
  const input = Readable.fromWeb(body);
  const lines = createInterface({ input })
    .on('error', () => {})
    [Symbol.asyncIterator]();
  async function next() {
    const { value: line, done } = await lines.next();
    if (done) return undefined;
    if (!line) return next();
    const change = JSON.parse(line.slice('data: '.length));
    held.version = change.version;
    held.value = change.patch ? jsonPatch.applyPatch(held.value, change.patch).newDocument : change.whole;
    return change;
  }
  const agent = (name: string) => Object.values(held.value?.agents ?? {}).find((each) => each.name === name);
  return { held, next, agent, leave: () => left.abort() };
}

test('after the whole, only what changed is sent, and a change of the clock alone arrives too', async () => {
  const team = await muster.workspace();
  await team.register('Bystander');
  const agent = await team.register('Slow', { config: { stallAfterSeconds: 1 } });
  const stream = await follow(team);
  expect((await stream.next()).whole.agents).toBeDefined();
  await agent.report(start());
  while (stream.agent('Slow').activity !== 'stalled') {
    const { patch } = await stream.next();
    expect(patch.filter(({ path }) => path.startsWith(`/agents/${stream.agent('Bystander').seq}`))).toEqual([]);
  }
  expect(stream.agent('Slow').reason).toBe('no_progress');
});

test('a reconnection brings what was missed: as a patch where the server knows the version, else whole', async () => {
  const team = await muster.workspace();
  const agent = await team.register('Shop');
  const first = await follow(team);
  await first.next();
  first.leave();
  await agent.report(start(), ask('Missed?'));
  await team.register('Newcomer');
  const { agents } = (await team.http('GET', '/v1/board/fleet')).body;

  const second = await follow(team, first.held);
  expect(await second.next()).toHaveProperty('patch');
  expect(second.held.value.agents).toEqual(agents);
  const forgotten = await follow(team, { ...first.held, version: 'of another process' });
  expect((await forgotten.next()).whole.agents).toEqual(agents);
});

test('a token that another process revokes ends the stream, though nothing changes', async () => {
  const { id, token } = (await muster.http('POST', '/v1/tokens', { kind: 'ops' })).body;
  const stream = await follow(muster, { name: 'history', query: { instanceId: 'lead' } }, token);
  await stream.next();
  await muster.via(1).http('DELETE', `/v1/tokens/${id}`);
  expect(await stream.next()).toBeUndefined();
});

test('a view that is refused says so once, and a bad list of views is refused outright', async () => {
  const stream = await follow(muster, { name: 'agent', query: { instanceId: 'nobody' } });
  expect((await stream.next()).failure).toMatchObject({ code: 'agent_not_found', final: true });
  for (const watch of ['', '[', '[]', '[{"name":"toString","query":{}}]'])
    expect((await muster.http('GET', `/v1/board/live?watch=${watch}`)).status, watch).toBe(400);
});
