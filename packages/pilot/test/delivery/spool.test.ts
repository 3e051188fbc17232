import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Spool } from '../../src/delivery/spool.ts';

const shop = { instanceId: 'shop-1', name: 'shop' };
const note = (text) => ({ type: 'run.progressed', data: { note: text } });
const act = (summary) => ({ type: 'act.recorded', data: { kind: 'deploy', summary, ok: true } });

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'muster-spool-'));
  return () => rmSync(dir, { recursive: true });
});

const spooledFiles = () =>
  readdirSync(join(dir, 'spool'), { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(dir, 'spool', name));

/** Stores an id once, as the real server does. `intercept` may answer in its place. */
async function listen(intercept = () => undefined, token = 'runner') {
  const stored = new Map();
  const agents = new Map();
  const answer = (url, body) => {
    if (url === '/v1/instances') return [201, Object.fromEntries(agents.set(body.instanceId, body.name))];
    if (!agents.has(url.split('/')[3])) return [404, { code: 'agent_not_found', detail: 'No such agent.' }];
    const refusal = intercept(body);
    if (refusal) return refusal;
    for (const event of body.events) stored.set(event.id, event);
    return [200, { accepted: body.events.length }];
  };
  const http = createServer(async (request, response) => {
    const [status, body] = answer(request.url, await json(request));
    if (status) response.writeHead(status, body && { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(http, 'listening');
  const close = () => http.close().closeAllConnections();
  onTestFinished(close);
  const texts = () => [...stored.values()].flatMap(({ data }) => data.note ?? data.summary ?? []);
  const gaps = () => [...stored.values()].filter(({ type }) => type === 'events.lost').map(({ data }) => data);
  return { url: `http://127.0.0.1:${http.address().port}`, token, agents, texts, gaps, close };
}

test('registers the agent and delivers in order, even if the clock goes back', async () => {
  const server = await listen();
  const spool = new Spool(dir, server);
  spool.append(shop, [note('a'), note('b')]);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(1000);
  spool.append(shop, [note('c')]);
  clock.mockRestore();
  expect(await spool.flush(server)).toEqual({ sent: 3, pending: 0, losses: [] });
  expect([server.texts(), server.agents.get('shop-1')]).toEqual([['a', 'b', 'c'], 'shop']);
});

test('events outlive a dead server and follow it to its new port', async () => {
  const before = await listen();
  const after = await listen();
  before.close();
  new Spool(dir, before).append(shop, [note('a')]);
  expect(await new Spool(dir, before).flush(before)).toMatchObject({ pending: 1, error: { code: 'unreachable' } });
  await new Spool(dir, after).flush(after);
  expect(after.texts()).toEqual(['a']);
});

test('events for one workspace never go to another', async () => {
  const other = await listen(undefined, 'another token');
  const spool = new Spool(dir, { url: other.url, token: 'runner' });
  spool.append(shop, [note('a')]);
  await spool.flush(other);
  expect(other.texts()).toEqual([]);
  expect(new Spool(dir, other).status()).toMatchObject({ pending: 0, elsewhere: 1 });
});

test('what was reported before any server ran goes to the local one alone', async () => {
  const [local, remote] = [await listen(), await listen(undefined, 'remote')];
  new Spool(dir, undefined).append(shop, [note('early')]);
  writeFileSync(join(dir, 'local.json'), JSON.stringify({ url: local.url, runnerToken: local.token }));
  for (const server of [remote, local]) await new Spool(dir, server).flush(server);
  expect([remote.texts(), local.texts()]).toEqual([[], ['early']]);
});

test('senders that overlap keep the order', async () => {
  const server = await listen();
  const texts = Array.from({ length: 30 }, (_, index) => `n${index}`);
  await Promise.all(
    texts.map((text) => {
      const spool = new Spool(dir, server);
      spool.append(shop, [note(text)]);
      return spool.flush(server);
    }),
  );
  expect(server.texts()).toEqual(texts);
});

test.each([
  ['with its index', (index) => [400, { code: 'invalid_event', detail: 'bad note', index }]],
  ['without one', () => [413, { code: 'too_large', detail: 'bad note' }]],
])('an event refused %s is set aside, and the rest arrive', async (_, refuse) => {
  const server = await listen(({ events }) => {
    const index = events.findIndex(({ data }) => data.note === 'bad');
    return index < 0 ? undefined : refuse(index);
  });
  const spool = new Spool(dir, server);
  spool.append(shop, ['a', 'bad', 'b', 'c'].map(note));
  await spool.flush(server);
  expect(server.texts()).toEqual(['a', 'b', 'c']);
  expect(server.gaps()).toEqual([{ count: 1, reason: expect.stringContaining('refused') }]);
  expect(spool.status()).toMatchObject({
    pending: 0,
    losses: [{ kind: 'refused', reason: 'bad note', event: note('bad') }],
  });
});

test.each([
  ['overload', [429, { code: 'overloaded', detail: 'No.' }]],
  ['a fault', [500, { code: 'internal', detail: 'No.' }]],
  ['a bad token', [401, { code: 'unauthorized', detail: 'No.' }]],
  ["a proxy's refusal", [403]],
  ['silence', []],
  ['the 200 of another program on the port', [200, { ok: true }]],
  ['its 204', [204]],
])('%s loses nothing', async (_, reply) => {
  const server = await listen(() => reply);
  const spool = new Spool(dir, server);
  spool.append(shop, [note('a')]);
  expect(await spool.flush(server, { deadline: Date.now() + 300 })).toMatchObject({ sent: 0, pending: 1, losses: [] });
});

test('a backlog goes in requests that the server can take', async () => {
  const server = await listen((body) =>
    body.events.length > 1000 || JSON.stringify(body).length > 4 * 2 ** 20 ? [500, {}] : undefined,
  );
  const spool = new Spool(dir, server);
  const message = { type: 'message.recorded', data: { role: 'tool', text: 'x'.repeat(250_000) } };
  spool.append(shop, [...Array(1500).fill(note('a')), ...Array(20).fill(message)]);
  expect(await spool.flush(server)).toMatchObject({ sent: 1520, pending: 0 });
});

test('a backlog drains over a line too slow for a megabyte a hook', async () => {
  const server = await listen((body) => (JSON.stringify(body).length > 200_000 ? [408] : undefined));
  const spool = new Spool(dir, server);
  spool.append(shop, Array(300).fill(note('x'.repeat(2000))));
  expect(await spool.flush(server)).toMatchObject({ sent: 300, pending: 0 });
});

test('a full spool drops progress before acts, and says how much', async () => {
  const server = await listen();
  const spool = new Spool(dir, server, { files: 10, bytes: 1e6 });
  spool.append(shop, [act('deployed')]);
  for (let index = 0; index < 30; index++) spool.append(shop, [note(`n${index}`)]);
  const { pending, losses } = spool.status();
  expect(pending).toBeLessThanOrEqual(10);
  expect(losses.reduce((sum, { count }) => sum + count, pending)).toBe(31);
  await spool.flush(server);
  expect([server.texts()[0], server.texts().at(-1)]).toEqual(['deployed', 'n29']);
});

test('a spool full of vital events drops acts last, and tells the server of each agent that lost some', async () => {
  const server = await listen();
  const spool = new Spool(dir, server, { files: 10, bytes: 1e6 });
  const ending = (summary) => ({ type: 'run.ended', data: { outcome: 'completed', summary } });
  spool.append(shop, [note('pushing'), act('forced')]);
  spool.append({ instanceId: 'docs-1', name: 'docs' }, [ending('docs')]);
  for (let index = 0; index < 30; index++) spool.append(shop, [ending(`e${index}`)]);
  await spool.flush(server);
  expect(server.texts().slice(0, 2)).toEqual(['pushing', 'forced']);
  expect(server.gaps().reduce((sum, { count }) => sum + count, server.texts().length)).toBe(33);
  expect(server.agents.get('docs-1')).toBe('docs');
});

test('a server that does not know events.lost is not told again and again', async () => {
  const server = await listen(() => [400, { code: 'unknown_event_type', detail: 'No.', index: 0 }]);
  const spool = new Spool(dir, server);
  spool.append(shop, [note('a')]);
  expect((await spool.flush(server)).losses).toHaveLength(2);
  expect((await spool.flush(server)).losses).toEqual([]);
});

test('what the disk will not take is sent from memory, or else told of by the next process', async () => {
  const server = await listen();
  const withoutDisk = (text) => {
    const spool = new Spool(dir, server);
    // A file's name cannot be this long, so the parcel's write fails as it would on a full disk.
    const pid = vi.spyOn(process, 'pid', 'get').mockReturnValue('9'.repeat(300));
    spool.append(shop, [act(text)]);
    pid.mockRestore();
    return spool;
  };
  expect(await withoutDisk('sent').flush(server)).toMatchObject({ sent: 1, pending: 0 });
  expect([server.texts(), server.gaps()]).toEqual([['sent'], []]);
  withoutDisk('lost');
  await new Spool(dir, server).flush(server);
  expect([server.texts(), server.gaps()]).toEqual([['sent'], [{ reason: expect.stringContaining('not be kept') }]]);
});

test('a file cut short by a power failure is counted, and blocks nothing', async () => {
  const server = await listen();
  const spool = new Spool(dir, server);
  for (const text of ['a', 'b']) spool.append(shop, [note(text)]);
  truncateSync(spooledFiles()[0], 10);
  expect(await spool.flush(server)).toMatchObject({ pending: 0, losses: [{ kind: 'dropped', count: 1 }] });
  expect([server.texts(), server.gaps()]).toEqual([['b'], [{ count: 1, reason: expect.stringContaining('damaged') }]]);
});

test('credentials never reach the disk', () => {
  new Spool(dir, undefined).append(shop, [note(`git push https://me:hunter2@example.com/r ghp_${'a'.repeat(36)}`)]);
  expect(readFileSync(spooledFiles()[0], 'utf8')).toContain('git push https://me:[masked]@example.com/r [masked]"');
});

test.each([
  [60_000, ['events.waiting', 'run.progressed']],
  [0, ['run.progressed', 'run.progressed']],
])('of events that waited %i ms, only a part of a backlog ends by saying that more wait', async (age, lasts) => {
  const ends = [];
  const server = await listen(({ events }) => void ends.push(events.at(-1).type));
  const spool = new Spool(dir, server);
  const now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(now - age);
  onTestFinished(() => clock.mockRestore());
  spool.append(shop, Array(600).fill(note('a')));
  clock.mockReturnValue(now);
  expect([(await spool.flush(server)).sent, ends]).toEqual([600, lasts]);
});
