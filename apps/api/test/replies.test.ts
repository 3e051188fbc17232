import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { act, ask, end, event, musterForFile, say, start } from '../../../testing/index.ts';
import { TOOLS } from '../src/tools/catalog.ts';

type Schema = z.core.JSONSchema.JSONSchema;
interface Operation {
  operationId: string;
  responses: Record<string, { content?: Record<string, { schema: Schema }> }>;
}

const muster = musterForFile();
let components: Record<string, Schema>;
let operations: (Operation & { method: string; path: string })[];
const seen = new Set<string>();

beforeAll(async () => {
  const { body } = await muster.http('GET', '/openapi.json');
  components = body.components.schemas;
  operations = Object.entries<Record<string, Operation>>(body.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
  );
});

const faultsOf = (schema: Schema, value: unknown) => z.fromJSONSchema(schema).safeParse(value).error?.issues ?? [];

/** Calls an operation by its id, and holds the reply to what the document says of its status and media type. */
async function call(
  id: string,
  { params = [] as string[], body = undefined as unknown, token = muster.opsToken, status = 0, query = '' } = {},
) {
  const { method, path, responses } = operations.find(
    ({ operationId }) => operationId === id,
  ) as (typeof operations)[0];
  const left = [...params];
  const reply = await muster.http(method, path.replace(/\{\w+\}/g, () => left.shift() ?? '') + query, body, token);
  expect(status ? reply.status === status : reply.status < 300, reply.text).toBe(true);
  const { content } = responses[reply.status < 300 ? reply.status : 'default'];
  const type = reply.headers.get('content-type')?.split(';')[0] ?? '';
  expect(Object.keys(content ?? { '': {} }), id).toContain(type);
  if (content) expect(faultsOf(content[type].schema, reply.body ?? reply.text), id).toEqual([]);
  if (reply.status < 300) seen.add(id);
  return reply.body;
}

async function tool(name: string, args: object = {}, succeeds = true) {
  const { success, content } = await call('callTool', { params: [name], body: args, token: muster.leadToken });
  expect(success, content).toBe(succeeds);
  const reply = JSON.parse(content);
  expect(faultsOf(components[success ? name : 'refusal'], reply), name).toEqual([]);
  if (success) seen.add(name);
  return reply;
}

const repo = { name: 'shop', githubRepo: 'acme/shop', host: 'box', path: '/src/shop' };
const tree = (paths: string[], rest = {}) =>
  event('tree.observed', {
    repo,
    branch: 'fix',
    unpushed: 1,
    files: paths.map((path) => ({ path, status: 'modified', fingerprint: path })),
    ...rest,
  });

test('every operation has an id of its own', () => {
  const ids = operations.map(({ operationId }) => operationId);
  expect(ids).toEqual(ids.map(() => expect.stringMatching(/^[a-z][A-Za-z]+$/)));
  expect(new Set(ids).size).toBe(ids.length);
});

test('no schema of a reply lets in an undeclared field', () => {
  const open: string[] = [];
  JSON.stringify([components, operations.map(({ responses }) => responses)], (_key, schema) => {
    if (schema?.type === 'object' && schema.properties && schema.additionalProperties !== false)
      open.push(Object.keys(schema.properties).join());
    return schema;
  });
  expect(open).toEqual([]);
  expect(faultsOf(components.acknowledge_acts, { acknowledged: 1, extra: 1 })).not.toEqual([]);
});

test('real replies of every tool are as OpenAPI says', async () => {
  const config = { mergeAuthority: 'pr', instructions: 'Be brief', maxCostUsd: 5 };
  const [shop, twin, docs, broken] = await Promise.all(
    ['Shop', 'Shop twin', 'Docs', 'Broken', 'Silent'].map((name) => muster.register(name, { config })),
  );
  await muster.register('Helper', { supervisorId: shop.instanceId });
  for (const agent of [shop, twin]) {
    await agent.report(
      event('agent.connected', { host: 'box', engine: 'codex', version: '1', orders: 'loop' }),
      ...[
        start('r1', { maxIterations: 3 }),
        tree(['old.ts'], { baseline: true }),
        event('work.started', { key: '#1' }),
      ],
      ...[
        event('work.finished', { key: '#1', outcome: 'done', detail: 'Merged' }),
        end('completed', { summary: 'Done' }),
      ],
      ...[
        start(`open-${agent.instanceId}`),
        event('work.started', { key: '#2', title: 'Cart', url: 'https://example.com/2' }),
      ],
      ...[
        tree(['old.ts', 'new.ts']),
        act('push.trunk'),
        act('commit', null),
        say('Look', 'user'),
        say('Long '.repeat(2000)),
      ],
      event('usage.reported', { inputTokens: 10, outputTokens: 2, costUsd: 0.5 }),
      event('run.progressed', { iteration: 2, command: 'npm test' }),
      ask('Which cart?'),
    );
  }
  await docs.report(start('d1'), event('work.started', { key: '#3' }), act('deploy'), end());
  await broken.report(tree([], { error: 'no git' }), event('agent.disconnected'));

  const { position } = await tool('subordinate_status', { scope: 'all', unknown: true });
  for (const detail of ['line', 'summary', 'terse', 'brief', 'trimmed', 'full'])
    await tool('subordinate_status', { detail, instanceId: 'Shop', limit: 1 });
  await tool('subordinate_status', { maxBytes: 4000 });
  await tool('subordinate_status', { asOf: String(position), has: 'violations' });
  await tool('list_subordinates', { activity: ['working'] });
  await tool('work_status', { key: (await tool('work_status')).items[0].key });
  await tool('team_digest');
  await tool('orchestration_read_agent', { instanceId: 'Shop' });
  await tool('orchestration_read_agent', { instanceId: 'Sho' }, false);
  await tool('orchestration_read_run_outputs', { maxBytes: 4000 });
  await tool('orchestration_wait_agents', { instanceIds: ['Shop'] });
  const { entries } = await tool('subordinate_history', { limit: 50 });
  await tool('subordinate_history', { position: entries[0].position });
  const goal = { instanceId: 'Docs', objective: 'Write', workItem: { key: '#4' }, maxIterations: 2, batch: 'b' };
  const { runId } = await tool('delegate_goal', goal);
  await tool('orchestration_wait_agents', { runIds: [runId], timeoutMs: 0 });
  for (const each of [runId, 'd1', `open-${shop.instanceId}`]) await tool('check_delegation', { runId: each });
  await tool('orchestration_send_prompt', { instanceId: 'Docs', prompt: 'Briefly' });
  await call('readInbox', { params: [docs.instanceId] });
  await tool('stop_work', { instanceId: 'Shop' });
  await tool('acknowledge_acts', { instanceId: 'Shop', upTo: position });
  await tool('orchestration_close_agent', { batch: 'b' });
  await tool('orchestration_close_agent', { instanceId: 'Docs' });
  const held = await tool('delegate_goal', { repo: 'shop', objective: 'Test', workItem: { key: '#5' }, after: ['#2'] });
  await tool('check_delegation', { runId: held.runId });
  await tool('work_status', { state: ['queued'] });
  await twin.report(event('agent.disconnected'));
  await tool('reassign_work', { instanceId: 'Shop twin', to: 'Shop' });
  await call('readInbox', { params: [shop.instanceId] });
  await tool('set_direction', { instructions: 'Bugs first', mergeAuthority: 'merge' });
  await tool('ask_lead', { question: 'Which first?' });
  await tool('report_work', { key: '#9' });
  await tool('subordinate_status');

  expect(TOOLS.map(({ name }) => name).filter((name) => !seen.has(name))).toEqual([]);
});

test('real replies of every route are as OpenAPI says', async () => {
  const receiver = createServer((_request, response) => response.end());
  await new Promise<void>((resolve) => receiver.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void receiver.close());

  for (const id of ['checkHealth', 'checkReadiness', 'identifyToken', 'readMetrics']) await call(id);
  const agent = { params: ['routes'] };
  for (const status of [201, 200])
    await call('registerAgent', { body: { name: 'Routes', instanceId: 'routes', unknown: 1 }, status });
  await call('changeAgent', { ...agent, body: { config: { maxTokens: 5 }, unknown: 1 } });
  await call('reportEvents', { ...agent, body: [start(), say('Hello', 'assistant', { unknown: 1 })] });
  await call('reportEvents', { ...agent, body: [start(), event('run.ended', { outcome: 'no such' })], status: 400 });
  await call('sendHeartbeat', { ...agent, body: { everySeconds: 30 } });
  await call('readInbox', agent);
  expect(await call('findSnapshot', { ...agent, query: '?eventId=lost' })).toEqual({ stored: false });
  await call('readRules', agent);
  await call('callToolAsLead', { params: ['routes', 'list_subordinates'] });
  await call('callTool', { params: ['list_subordinates'], token: muster.leadToken });
  await call('listAgents');
  await call('listAgents', { token: '', status: 401 });
  await call('readEvents');

  const token = await call('createToken', { body: { kind: 'runner', instanceId: 'routes', machine: 'box' } });
  await call('revokeToken', { params: [token.id] });
  await call('listTokens');
  await call('createBoardSession', { body: { ticket: (await call('createBoardTicket')).ticket } });

  await call('setWebhook', { body: { url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/` } });
  for (const id of ['testWebhook', 'readWebhook', 'removeWebhook']) await call(id);

  const rebuild = await call('startRebuild');
  for (const id of ['readRebuild', 'cancelRebuild']) await call(id, { params: [rebuild.id] });
  await call('listRebuilds');

  // MCP's replies are the protocol's own, and its tests read them with a real client.
  expect(operations.map(({ operationId }) => operationId).filter((id) => !seen.has(id))).toEqual(['callMcp']);
});
