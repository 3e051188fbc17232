import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { end, event, musterForFile, overMcp, start, type Workspace } from '../../../testing/index.ts';
import { anything, cursorLike, edgyText, nearly } from './support/bad-input.ts';
import { TOOL_CALLS } from './support/tool-calls.ts';

const muster = musterForFile();

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const HANG_MS = 20_000;
const EVENTS = '/v1/instances/{id}/events';
/** A webhook's URL is not fuzzed, since the worker would post to it. */
const BODY_ROUTES = [
  'POST /v1/instances',
  'PATCH /v1/instances/{id}',
  'POST /v1/tokens',
  'POST /v1/instances/{id}/heartbeat',
];

let workspace: Workspace;
let paths = {};
let tools = [];
const bodySchema = (path: string, method = 'post') =>
  paths[path][method].requestBody.content['application/json'].schema;

const loggedErrors = () =>
  muster
    .logs()
    .split('\n')
    .filter((line) => line.startsWith('{"level":50'));

beforeAll(async () => {
  workspace = await muster.workspace();
  for (const instanceId of ['shop', 'docs', 'spare']) {
    const agent = await workspace.register(instanceId, { instanceId });
    await agent.report(start(), event('message.recorded', { role: 'assistant', text: 'Done.' }));
  }
  // Only an agent with no open run can be closed.
  await workspace.agent('spare', workspace.opsToken).report(end());
  ({ paths } = (await workspace.http('GET', '/openapi.json')).body);
  ({ tools } = (await overMcp(workspace.url, workspace.leadToken, 'tools/list')).result);
});

/** Gives whether the request was accepted. A refusal must be a problem document that blames the request. */
async function send(
  method: string,
  path: string,
  body?: string | Uint8Array,
  type = 'application/json',
  token = workspace.opsToken,
) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': type };
  const response = await fetch(workspace.url + path, { method, headers, body, signal: AbortSignal.timeout(HANG_MS) });
  const text = await response.text();
  if (response.status >= 500 || /internal_error|database_unavailable/.test(text))
    expect.fail(`${text}\n${loggedErrors().at(-1)}`);
  if (!response.ok) expect(JSON.parse(text)).toMatchObject({ code: expect.any(String), detail: expect.any(String) });
  if (!response.ok || !path.includes('/tools/')) return response.ok;
  const { success, content } = JSON.parse(text);
  expect(Buffer.byteLength(content)).toBeLessThanOrEqual(24_000);
  expect(JSON.parse(content)).toBeTypeOf('object');
  return success;
}

/** Gives how many inputs were accepted, which shows that the fuzzing gets past validation. */
async function fuzz<Input>(runs: number, inputs: fc.Arbitrary<Input>, attempt: (input: Input) => Promise<boolean>) {
  let accepted = 0;
  const property = fc.asyncProperty(inputs, async (input) => {
    if (await attempt(input)) accepted++;
  });
  await fc.assert(property, { seed: SEED, numRuns: runs * SCALE, includeErrorInReport: true });
  return accepted;
}

const escaped = (text: string) => encodeURIComponent(text.toWellFormed().slice(0, 600).toWellFormed());
const toShop = EVENTS.replace('{id}', 'shop');

test('events', async () => {
  expect(
    await fuzz(400, nearly(bodySchema(EVENTS)), (body) => send('POST', toShop, JSON.stringify(body))),
  ).toBeGreaterThan(100);
});

test('NDJSON, cut and spliced bytes, and deep nesting', async () => {
  const line = fc.oneof(
    nearly(bodySchema(EVENTS).anyOf[1]).map((each) => JSON.stringify(each)),
    fc.constantFrom('', ' ', '{'),
  );
  const lines = fc.tuple(
    fc.constantFrom('', '\ufeff'),
    fc.array(line, { maxLength: 3 }),
    fc.constantFrom('\n', '\r\n'),
  );
  const texts = lines.map(([mark, each, end]) => mark + each.join(end));
  expect(await fuzz(100, texts, (text) => send('POST', toShop, text, 'application/x-ndjson'))).toBeGreaterThan(10);

  const types = fc.constantFrom('application/json', 'application/x-ndjson', 'text/plain; charset=utf-16', ';', 'a');
  await fuzz(100, fc.tuple(texts, fc.nat(200), fc.uint8Array({ maxLength: 4 }), types), ([text, at, bytes, type]) =>
    send(
      'POST',
      toShop,
      Buffer.concat([Buffer.from(text).subarray(0, at), bytes, Buffer.from(text).subarray(at + 1)]),
      type,
    ),
  );

  const deep = '['.repeat(100_000) + ']'.repeat(100_000);
  for (const body of [
    deep,
    `{"type":"run.progressed","data":{"note":${deep}},"activity":${deep}}`,
    `{"type":${deep},"scope":${deep},"name":${deep}}`,
  ])
    for (const path of [toShop, '/v1/instances', '/v1/instances/lead/tools/subordinate_status'])
      expect(await send('POST', path, body)).toBe(false);
});

test.for(Object.keys(TOOL_CALLS))('the arguments of %s', async (name) => {
  const { inputSchema } = tools.find((tool) => tool.name === name);
  // Clients send a number or a list as text, too.
  const calls = fc
    .tuple(nearly(inputSchema), fc.boolean(), fc.boolean(), fc.nat(2))
    .map(([args, asText, onGoodCall, changes]) => {
      if (typeof args !== 'object' || !args) return args;
      const spelled = Object.entries(args).map(([key, value]) => [
        key,
        asText && typeof value !== 'string' ? JSON.stringify(value) : value,
      ]);
      return {
        ...(onGoodCall && TOOL_CALLS[name]),
        ...Object.fromEntries(onGoodCall ? spelled.toReversed().slice(0, changes) : spelled),
      };
    });
  const accepted = await fuzz(50, calls, (args) => {
    const unhurried = name === 'orchestration_wait_agents' ? { ...args, timeoutMs: 0 } : args;
    return send('POST', `/v1/instances/lead/tools/${name}`, JSON.stringify(unhurried));
  });
  expect(accepted).toBeGreaterThan(0);
});

test('cursors', async () => {
  const names = fc.constantFrom('subordinate_status', 'list_subordinates', 'orchestration_read_run_outputs');
  const accepted = await fuzz(100, fc.tuple(names, fc.oneof(cursorLike, edgyText)), ([name, cursor]) =>
    send('POST', `/v1/instances/lead/tools/${name}`, JSON.stringify({ cursor })),
  );
  expect(accepted).toBeGreaterThan(0);
});

test('MCP requests', async () => {
  const methods = fc.oneof(fc.constantFrom('tools/call', 'tools/list', 'initialize'), anything);
  const params = fc.oneof(
    fc.record({ name: fc.oneof(fc.constant('subordinate_status'), anything), arguments: anything }),
    anything,
  );
  await fuzz(60, fc.tuple(methods, params), async ([method, sent]) => {
    const { status, text } = await overMcp(workspace.url, workspace.leadToken, method, sent);
    expect([status < 500, text]).toEqual([true, expect.not.stringContaining('internal_error')]);
    return true;
  });
});

test('queries', async () => {
  const routes = fc.constantFrom('events', 'instances', 'board/fleet', 'board/agent', 'board/lead');
  const names = fc.constantFrom('after', 'limit', 'instanceId', 'cursor', 'asOf', 'maxBytes', '__proto__', 'limit[]');
  const values = fc.oneof(edgyText.map(escaped), fc.base64String(), fc.constantFrom('shop', '%', '%ff', '%ED%A0%80'));
  const queries = fc
    .array(fc.tuple(names, values), { maxLength: 3 })
    .map((pairs) => pairs.map((pair) => pair.join('=')).join('&'));
  expect(
    await fuzz(200, fc.tuple(routes, queries), ([route, query]) => send('GET', `/v1/${route}?${query}`)),
  ).toBeGreaterThan(20);
  for (const waitMs of ['-1', 'NaN', '%00', '1&waitMs=2'])
    expect(await send('GET', `/v1/instances/shop/inbox?waitMs=${waitMs}`)).toBe(false);
});

test('ids in paths', async () => {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    path.includes('{') ? Object.keys(methods).map((method) => [method.toUpperCase(), path]) : [],
  );
  const ids = fc.oneof(edgyText.map(escaped), fc.constantFrom('%', '%ff', '%00', '%2F', '%ED%A0%80', 'x'.repeat(3000)));
  const tokens = fc.constantFrom(workspace.opsToken, workspace.leadToken, workspace.runnerToken);
  await fuzz(200, fc.tuple(fc.constantFrom(...routes), ids, tokens), ([[method, path], id, token]) =>
    send(
      method,
      path.replace(/\{\w+\}/g, () => id),
      method === 'GET' ? undefined : '{}',
      undefined,
      token,
    ),
  );
});

test.for(BODY_ROUTES)('the body of %s', async (route) => {
  const [method, path] = route.split(' ');
  const bodies = nearly(bodySchema(path, method.toLowerCase()));
  expect(
    await fuzz(60, bodies, (body) => send(method, path.replace('{id}', 'docs'), JSON.stringify(body))),
  ).toBeGreaterThan(0);
});

test('all that was accepted can be folded, read and replayed', async () => {
  await workspace.projected();
  expect((await workspace.lead.status({ scope: 'all' })).stale).toBeUndefined();
  expect(await muster.sql('select position, error from fold_failures')).toEqual([]);
  expect(loggedErrors()).toEqual([]);
  expect((await workspace.allEvents()).length).toBeGreaterThan(100);
  await workspace.verify();
});
