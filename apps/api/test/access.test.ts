import { beforeAll, describe, expect, test } from 'vitest';
import { Receiver } from '../../../faults/rig/index.ts';
import { event, musterForFile, overMcp, start, type Workspace } from '../../../testing/index.ts';
import { TOOL_CALLS } from './support/tool-calls.ts';

const muster = musterForFile();

/** `shop` is under `lead`, and was registered by `runner`. The tokens named `foreign…` are another workspace's. */
const OWN = ['ops', 'lead', 'shop', 'peer', 'runner', 'otherRunner'];
const FOREIGN = ['foreignOps', 'foreignLead', 'foreignRunner'];
const INVALID = ['none', 'unknown', 'revoked'];

const OPS = ['ops', 'foreignOps'];
const AGENTS = ['lead', 'shop', 'peer', 'foreignLead'];
const PILOT = ['ops', 'shop', 'runner'];
const ANYONE = [...OWN, ...FOREIGN, ...INVALID];

interface Row {
  /** Who succeeds. Other valid tokens get 403, and invalid ones 401. */
  may: string[];
  /** Who gets 404 instead, since what it names is not in their workspace. */
  absentFor?: string[];
  id?: () => string | Promise<string>;
  body?: () => unknown;
  query?: string;
  /** Left out of /openapi.json. */
  hidden?: true;
}

const ofShop = { id: () => 'shop', absentFor: FOREIGN };
const made = async (route: string, body?: object) => (await home.http('POST', route, body)).body;
const ofRebuild = { may: ['ops'], absentFor: ['foreignOps'], id: () => rebuildId };
const ofWebhook = { may: ['ops'], absentFor: ['foreignOps'], id: async () => void (await setWebhook(home)) };
const ofBoard = { may: ['ops'], absentFor: ['foreignOps'], hidden: true };
const setWebhook = ({ http }: Workspace) => http('PUT', '/v1/webhook', { url: receiver.url });

const ROUTES: Record<string, Row> = {
  'GET /healthz': { may: ANYONE },
  'GET /readyz': { may: ANYONE },
  'GET /openapi.json': { may: ANYONE, hidden: true },
  'GET /metrics': { may: OPS },
  'GET /v1/whoami': { may: [...OWN, ...FOREIGN] },
  'GET /v1/events': { may: OPS },
  'GET /v1/instances': { may: OPS },
  'POST /v1/instances': { may: [...OPS, 'runner', 'otherRunner', 'foreignRunner'], body: () => ({ name: 'New' }) },
  'PATCH /v1/instances/{id}': { ...ofShop, may: ['ops'], absentFor: ['foreignOps'], body: () => ({ config: {} }) },
  'GET /v1/instances/{id}/config': { ...ofShop, may: ['ops'], absentFor: ['foreignOps'] },
  'POST /v1/instances/{id}/events': { ...ofShop, may: PILOT, body: () => event('run.progressed') },
  'POST /v1/instances/{id}/heartbeat': { ...ofShop, may: PILOT, body: () => ({ everySeconds: 60 }) },
  'GET /v1/instances/{id}/snapshot': { ...ofShop, may: PILOT, query: '?eventId=x' },
  'GET /v1/instances/{id}/inbox': { ...ofShop, may: PILOT },
  'POST /v1/instances/{id}/tools/{tool}': { ...ofShop, may: ['ops', 'shop'] },
  'POST /v1/tools/{tool}': { may: AGENTS },
  'POST /mcp': { may: AGENTS },
  'GET /v1/tokens': { may: OPS },
  'POST /v1/tokens': { may: ['ops'], absentFor: ['foreignOps'], body: () => ({ kind: 'agent', instanceId: 'shop' }) },
  'DELETE /v1/tokens/{id}': {
    may: ['ops'],
    absentFor: ['foreignOps'],
    id: async () => (await made('/v1/tokens', { kind: 'ops' })).id,
  },
  'GET /v1/rebuilds': { may: OPS },
  'POST /v1/rebuilds': { may: OPS },
  'GET /v1/rebuilds/{id}': ofRebuild,
  'DELETE /v1/rebuilds/{id}': ofRebuild,
  'GET /v1/webhook': ofWebhook,
  'POST /v1/webhook/test': ofWebhook,
  'DELETE /v1/webhook': ofWebhook,
  'PUT /v1/webhook': { may: OPS, body: () => ({ url: receiver.url }) },
  'POST /v1/board/tickets': { may: OPS },
  'POST /v1/board/sessions': { may: ANYONE, body: async () => ({ ticket: (await made('/v1/board/tickets')).ticket }) },
  'GET /v1/board/fleet': { may: OPS, hidden: true },
  'GET /v1/board/agent': { ...ofBoard, query: '?instanceId=shop' },
  'GET /v1/board/lead': { ...ofBoard, query: '?instanceId=shop' },
};

/** Stands in the home workspace's data, so no reply to an outsider may hold it. */
const PRIVATE = 'Confidential';

let home: Workspace;
let away: Workspace;
let tokens: Record<string, string>;
let rebuildId: string;
let receiver: Receiver;

beforeAll(async () => {
  [home, away, receiver] = [await muster.workspace(), await muster.workspace(), await Receiver.start()];
  const { token } = (await home.http('POST', '/v1/instances', { name: PRIVATE, instanceId: 'shop' }, home.runnerToken))
    .body;
  await home.agent('shop', token).report(start(), event('message.recorded', { role: 'assistant', text: PRIVATE }));
  await home.register('Spare', { instanceId: 'spare' });
  const revoked = await made('/v1/tokens', { kind: 'ops' });
  await home.http('DELETE', `/v1/tokens/${revoked.id}`);
  rebuildId = (await made('/v1/rebuilds')).id;
  tokens = {
    ops: home.opsToken,
    lead: home.leadToken,
    shop: token,
    peer: (await home.register('Peer', { instanceId: 'peer' })).token,
    runner: home.runnerToken,
    otherRunner: (await made('/v1/tokens', { kind: 'runner', instanceId: 'lead', machine: 'other' })).token,
    foreignOps: away.opsToken,
    foreignLead: away.leadToken,
    foreignRunner: away.runnerToken,
    none: '',
    unknown: `${home.opsToken}x`,
    revoked: revoked.token,
  };
  return () => receiver.close();
});

function refusalFor(holder: string, absentFor: string[] = []) {
  if (INVALID.includes(holder)) return 401;
  return absentFor.includes(holder) ? 404 : 403;
}

test('the tables have every route of /openapi.json and every tool', async () => {
  const { paths } = (await home.http('GET', '/openapi.json')).body;
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(
    Object.keys(ROUTES)
      .filter((route) => !ROUTES[route].hidden)
      .sort(),
  ).toEqual(documented.sort());
  const { result } = await overMcp(home.url, home.leadToken, 'tools/list');
  expect(Object.keys(TOOL_CALLS).sort()).toEqual(result.tools.map(({ name }) => name).sort());
});

test.for(Object.entries(ROUTES))('%s', async ([route, { may, absentFor, id, body, query = '' }]) => {
  const [method, pattern] = route.split(' ');
  const [seen, due] = [{}, {}];
  for (const holder of ANYONE) {
    const path = pattern.replace('{id}', await id?.()).replace('{tool}', 'list_subordinates') + query;
    const { status, text } = await (path === '/mcp'
      ? overMcp(home.url, tokens[holder], 'tools/list')
      : home.http(method, path, await body?.(), tokens[holder]));
    seen[holder] = status < 300 ? 'ok' : status;
    due[holder] = may.includes(holder) ? 'ok' : refusalFor(holder, absentFor);
    if (!OWN.includes(holder) || status >= 300) expect(text, holder).not.toContain(PRIVATE);
  }
  expect(seen).toEqual(due);
});

test('tells apart tokens that it sees for the first time at once, valid or not', async () => {
  const holders = ['lead', undefined, 'shop', 'peer', undefined, 'lead', 'shop', undefined, 'peer'];
  const secrets = await Promise.all(
    holders.map(async (instanceId, index) =>
      instanceId ? (await made('/v1/tokens', { kind: 'agent', instanceId })).token : `unknown-${index}`,
    ),
  );
  const replies = await Promise.all(secrets.map((secret) => home.http('GET', '/v1/whoami', undefined, secret)));
  expect(replies.map(({ status, body }) => body.instanceId ?? status)).toEqual(holders.map((each) => each ?? 401));
});

describe.for(Object.entries(TOOL_CALLS))('%s', ([name, args]) => {
  const namesAnAgent = /shop|spare|r1/.test(JSON.stringify(args));
  const head = async () => (await home.http('GET', '/v1/events?limit=1')).body.head;

  test('gives nothing of an agent to any token but that of its Lead, on either route or over MCP', async () => {
    const before = await head();
    for (const holder of ANYONE.filter((each) => each !== 'lead' && each !== 'ops')) {
      // Both workspaces have a `lead`, so there the path names the outsider's own.
      const asLead = await home.http('POST', `/v1/instances/lead/tools/${name}`, args, tokens[holder]);
      const asSelf = await home.http('POST', `/v1/tools/${name}`, args, tokens[holder]);
      const byMcp = await overMcp(home.url, tokens[holder], 'tools/call', { name, arguments: args });
      const ownStatus = AGENTS.includes(holder) ? 200 : refusalFor(holder);
      const leadStatus = ['foreignOps', 'foreignLead'].includes(holder) ? 200 : refusalFor(holder);
      expect([holder, asLead.status, asSelf.status, byMcp.status]).toEqual([holder, leadStatus, ownStatus, ownStatus]);
      expect(asLead.text + asSelf.text + byMcp.text, holder).not.toContain(PRIVATE);
      const successes = [asLead.body.success, asSelf.body.success, byMcp.result && !byMcp.result.isError];
      if (namesAnAgent) expect(successes, holder).not.toContain(true);
    }
    if (namesAnAgent) expect(await head()).toBe(before);
  });

  test('serves the Lead, and ops in its name', async () => {
    await home.lead.tool(name, args);
    await home.agent('spare', home.opsToken).report(start(name), event('run.ended', { outcome: 'completed' }));
    await home.agent('lead', home.opsToken).tool(name, args);
  });
});
