import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { event, type Muster, startMuster } from '../../../../testing/index.ts';
import { apiOf, runCli } from '../support/index.ts';
import { musterWithCli, withCli } from '../support/with-cli.ts';

const CROWD = 120;
let muster: ReturnType<typeof withCli<Muster>>;

async function output(...args: string[]) {
  const { code, stdout, stderr } = await muster.cli(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

const lines = (text: string) => text.trimEnd().split('\n');

beforeAll(async () => {
  muster = withCli(await startMuster());
  const crowd = Array.from({ length: CROWD }, async (_, index) => {
    const agent = await muster.register(`Crew ${index}`);
    await agent.report(event('run.started', { runId: 'r', objective: 'Raise coverage '.repeat(9) }));
  });
  await Promise.all(crowd);
  const shop = await muster.register('Shop', { instanceId: 'shop' });
  await shop.report(
    event('run.started', { runId: 'r', objective: 'Fix bugs' }),
    event('work.started', { key: '#218', title: 'Cart \x1b[2J total' }),
    event('run.paused', { reason: 'question', question: 'Which currency?' }),
  );
});
afterAll(() => muster.stop());

describe('status', () => {
  test('shows a team that takes several pages, the one who needs a person first', async () => {
    expect((await muster.lead.status()).nextCursor).toBeDefined();
    const text = await output('status');
    expect(lines(text)[0]).toBe(`${CROWD + 1} agents: 1 needs input, ${CROWD} working`);
    expect(lines(text)[4]).toMatch(/^Shop +needs input +<1m +#218 Cart/);
    expect(lines(text)[5]).toContain('Which currency?');
    expect(new Set(text.match(/^Crew \d+/gm)).size).toBe(CROWD);
    expect(text).not.toContain('\x1b');
  });

  test('--json is one document with every agent', async () => {
    const reply = JSON.parse(await output('status', '--json'));
    expect(reply.subordinates).toHaveLength(CROWD + 1);
    expect(reply.roster.working).toHaveLength(CROWD);
    expect(reply.nextCursor).toBeUndefined();
  });

  test('a name shows one agent, and an unknown name fails', async () => {
    expect(await output('status', 'sho')).toMatch(/Work item +#218[\s\S]*Objective +Fix bugs/);
    expect(await muster.cli(['status', 'nobody'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('nobody'),
    });
  });

  test('a name that fits several lists them', async () => {
    const { code, stderr } = await muster.cli(['status', 'crew']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/\n {2}Crew \d+ \[.*\n {2}and 100 more\n$/s)]);
  });

  test('--as-of shows what was known then', async () => {
    expect(await output('status', '--as-of', '1')).toContain('No agents');
    expect(await output('status', '--as-of', '2')).toMatch(/^1 agent.*^Crew \d+/ms);
    expect((await muster.cli(['status', '--as-of', 'lately'])).code).toBe(2);
  });

  test('NO_COLOR wins over FORCE_COLOR', async () => {
    const drawn = async (env: NodeJS.ProcessEnv) => (await muster.cli(['status', 'shop'], { env })).stdout;
    expect(await drawn({ FORCE_COLOR: '1' })).toContain('\x1b[33mneeds input');
    expect(await drawn({ FORCE_COLOR: '1', NO_COLOR: '1' })).not.toContain('\x1b');
  });

  test('--watch follows a change, says when the server has gone, and ends on Ctrl-C', async () => {
    const own = await musterWithCli();
    const { child, output: seen, done } = own.spawn(['status', '--watch']);
    onTestFinished(() => void child.kill());
    const shows = (stream: 'stdout' | 'stderr', text: string) =>
      vi.waitFor(() => expect(seen[stream]).toContain(text), 20_000);
    await shows('stdout', 'No agents');
    await own.register('Newcomer');
    await shows('stdout', 'Newcomer');
    await own.stop();
    await shows('stderr', 'Trying again');
    child.kill('SIGINT');
    expect((await done).code).toBe(0);
  });

  test('with no server it says how to start one', async () => {
    const { code, stderr } = await runCli(['status']);
    expect([code, lines(stderr).length]).toEqual([1, 1]);
    expect(stderr).toContain('muster serve');
  });
});

describe('tool', () => {
  test('prints the content, with arguments from the line or from a file saved on Windows', async () => {
    expect(
      JSON.parse(await output('tool', 'list_subordinates', '{"activity":"needs_input"}')).roster.needs_input,
    ).toEqual(['Shop']);
    const { stdout } = await muster.cli(['tool', 'subordinate_status', '-'], {
      input: '\ufeff{"instanceId":"shop"}\r\n',
    });
    expect(JSON.parse(stdout).subordinates).toMatchObject([{ name: 'Shop' }]);
  });

  test('a refusal is printed and exits 1; arguments that are no object exit 2', async () => {
    const refused = await muster.cli(['tool', 'subordinate_status', '{"instanceId":"nobody"}']);
    expect([refused.code, JSON.parse(refused.stdout)]).toMatchObject([1, { error: expect.any(String) }]);
    for (const json of ['{instanceId:1}', '[]'])
      expect((await muster.cli(['tool', 'list_subordinates', json])).code).toBe(2);
  });
});

describe('events', () => {
  const printed = async (...args: string[]) => lines(await output('events', ...args)).map((line) => JSON.parse(line));

  test('prints the whole log, or a part of it', async () => {
    expect(await printed()).toEqual(await muster.allEvents());
    expect(await printed('--after', '3', '--limit', '2')).toMatchObject([{ position: 4 }, { position: 5 }]);
    expect((await printed('--instance-id', 'shop')).map(({ instanceId }) => instanceId)).toEqual(Array(4).fill('shop'));
  });

  test('a reader that leaves early is no failure', async () => {
    const { child, done } = muster.spawn(['events']);
    child.stdout.destroy();
    expect(await done).toMatchObject({ code: 0, stderr: '' });
  });
});

test('a token works until it is revoked, and is never listed', async () => {
  const made = await output('token', 'create', 'runner', '--instance-id', 'lead', '--machine', 'build-2', '--json');
  const { id, token } = JSON.parse(made);
  const whoami = async () => (await muster.http('GET', '/v1/whoami', undefined, token)).status;
  expect(await whoami()).toBe(200);
  const listed = await output('token', 'list');
  expect(listed).toMatch(new RegExp(`${id} +runner +lead +build-2`));
  expect(listed).not.toContain(token);
  await output('token', 'revoke', id);
  expect(await whoami()).toBe(401);
});

test('a new workspace has its own Lead and an empty team, and its name is taken', async () => {
  const local = JSON.parse(await output('workspace', 'create', 'payments'));
  expect((await apiOf(local).lead.status()).total).toBe(0);
  expect(await output('workspace', 'list')).toMatch(/^default .*\npayments +1 /m);
  const again = await muster.cli(['workspace', 'create', 'payments']);
  expect([again.code, again.stderr]).toEqual([1, expect.stringContaining('exists')]);
});
