import { expect, test } from 'vitest';
import { act, end, event, say, start, teamsForFile } from '../../../../testing/index.ts';

const { team, pair } = teamsForFile();
const texts = (list: { text: string }[]) => list.map(({ text }) => text);

test('ten agents with 900 KB of text fit the budget, each named, with its omissions counted', async () => {
  const { lead, hire } = await team();
  for (let index = 0; index < 10; index++) {
    await (await hire(`Coder ${index}`)).report(
      start('r1'),
      Array(8).fill(say('x'.repeat(10_000), 'tool')),
      say(`Answer ${index} ${'y'.repeat(10_000)}`),
      end(),
    );
  }
  const reply = await lead.attempt('orchestration_read_run_outputs');
  expect([
    Buffer.byteLength(reply.content) <= 20_000,
    reply.roster.idle.length,
    reply.limitedBy,
    reply.nextCursor,
  ]).toEqual([true, 10, 'maxBytes', undefined]);
  expect(reply.outputs).toHaveLength(10);
  for (const [index, output] of reply.outputs.entries()) {
    expect([
      output.messages.length + output.messagesOmitted,
      reply.content.split(`Answer ${index}`).length - 1,
    ]).toEqual([8, 1]);
  }
  expect(reply.note).toContain('subordinate_history');
});

test('the newest answer is found behind any number of other messages, and each cap names itself', async () => {
  const { lead, pilot } = await pair();
  await pilot.report(
    start('r1'),
    say('Done. '.repeat(20)),
    Array.from({ length: 150 }, (_, index) => say(`log ${index}`, 'tool')),
  );
  const read = (caps: object) => lead.tool('orchestration_read_agent', { instanceId: 'Shop', ...caps });
  const { output, limitedBy } = await read({ maxMessages: 2 });
  expect([output.latestAssistantText, texts(output.messages), output.messagesOmitted, limitedBy]).toEqual([
    'Done. '.repeat(20),
    ['log 148', 'log 149'],
    148,
    'maxMessages',
  ]);
  expect((await read({ maxCharsPerMessage: 50 })).limitedBy).toBe('maxCharsPerMessage');
  expect((await read({ maxCharsPerAgent: 100 })).limitedBy).toBe('maxCharsPerAgent');
  expect((await lead.attempt('orchestration_read_agent', { instanceId: 'Shop', maxMessages: 101 })).message).toBe(
    'maxMessages is out of range; send a whole number from 1 to 100.',
  );
});

test("a run's output holds its own messages, late ones too, and an old answer is not passed off as the new run's", async () => {
  const { lead, pilot } = await pair();
  await pilot.report(
    say('before', 'user'),
    start('r1'),
    say('ask', 'user'),
    end(),
    say('between', 'user'),
    start('r2'),
    say('first', 'assistant', { runId: 'r1' }),
    say('second ask', 'user'),
  );
  const read = async (runId?: string) =>
    (await lead.tool('orchestration_read_agent', { instanceId: 'Shop', runId })).output;
  expect(await read('r1')).toMatchObject({
    latestAssistantText: 'first',
    messages: [{ text: 'ask' }],
    messageCount: 2,
    truncated: false,
  });
  expect(await read('r2')).toMatchObject({ latestAssistantText: null, messages: [{ text: 'second ask' }] });
  expect(await read()).toMatchObject({ latestAssistantText: 'first', answerPredatesRun: true });
  await pilot.report(start('r3'), end('failed'));
  expect(await read()).toMatchObject({ latestAssistantText: 'first', answerPredatesRun: true, outcome: 'failed' });
});

test('history finds text in any case and script, near its match, and takes it literally', async () => {
  const { lead, pilot, hire } = await pair();
  await pilot.report(start('r1'), say(`${'🧾'.repeat(5000)} Élan 100%_(x)\\ done`), say('elan 100 x'));
  await (await hire('Docs')).report(event('work.started', { key: '#9', title: 'ÉLAN 100%_(X)\\' }));
  const { entries } = await lead.tool('subordinate_history', { query: 'élan 100%_(x)\\' });
  expect(entries).toMatchObject([
    { name: 'Docs', type: 'work.started', text: '#9 | ÉLAN 100%_(X)\\' },
    { name: 'Shop', role: 'assistant', offset: 4902, text: expect.stringContaining('Élan') },
  ]);
  const whole = await lead.tool('subordinate_history', { position: entries[1].position, offset: 5001 });
  expect(whole).toEqual({ text: 'Élan 100%_(x)\\ done', totalChars: 5020 });
});

test('history pages back through everything once, and filters by type, run and time', async () => {
  const { lead, pilot, hire } = await pair();
  await hire('Docs');
  const old = { at: '2026-01-01T00:00:00Z' };
  await pilot.report({ ...start('r1'), ...old }, { ...say('needle'), ...old }, end(), start('r2'));
  await pilot.report(Array.from({ length: 500 }, (_, index) => say(`hay ${index}`, 'tool')));
  const seen = [];
  for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined; ) {
    const page = await lead.tool('subordinate_history', { instanceId: 'Shop', types: 'message', limit: 200, before });
    seen.push(...texts(page.entries));
    before = page.nextBefore;
  }
  expect([seen.length, new Set(seen).size, seen[0], seen.at(-1)]).toEqual([501, 501, 'hay 499', 'needle']);

  const found = async (args: object) =>
    (await lead.tool('subordinate_history', args)).entries.map(({ type }: { type: string }) => type);
  expect(await found({ query: 'NEEDLE' })).toEqual(['message.recorded']);
  expect(await found({ runId: 'r1' })).toEqual(['run.ended', 'message.recorded', 'run.started']);
  expect(await found({ types: ['run.started'], since: '2026-02-01T00:00:00Z' })).toEqual(['run.started']);
  expect((await lead.attempt('subordinate_history', { types: 'commits' })).message).toContain('act.recorded');
});

test('history gives the whole of what status cut, files too', async () => {
  const { lead, pilot } = await pair();
  const objective = 'Rework the cart. '.repeat(100);
  const files = Array.from({ length: 50 }, (_, index) => ({ path: `f${index}.ts`, status: 'untracked' }));
  await pilot.report(start('r1', { objective }), event('tree.observed', { repo: { name: 'shop' }, files }));
  const [snapshot, run] = (await lead.tool('subordinate_history', { limit: 2 })).entries;
  expect((await lead.tool('subordinate_history', { position: run.position })).text).toBe(objective);
  expect((await lead.tool('subordinate_history', { position: snapshot.position })).text).toMatch(/untracked f49\.ts$/);
});

test("history holds a goal's item, and passes off no unconfirmed act as done and no unlisted files as clean", async () => {
  const { lead, pilot } = await pair();
  await lead.tool('delegate_goal', { instanceId: 'Shop', objective: 'Fix it', workItem: { key: '#7', title: 'Cart' } });
  await pilot.report(
    act('pr.merge', null),
    event('tree.observed', { repo: { name: 'shop' }, files: [], filesOmitted: 9 }),
  );
  expect(texts((await lead.tool('subordinate_history', { limit: 3 })).entries)).toEqual([
    'shop\nno dirty files listed\n9 dirty files not listed',
    'pr.merge | unconfirmed | pr.merge',
    'goal | #7 | Cart | Fix it',
  ]);
});

test('a Lead reads nothing outside its subtree', async () => {
  const { lead, pilot } = await pair();
  const { lead: stranger } = await pair();
  const { position } = await pilot.report(start('theirs'), say('private'));
  const { instanceId } = pilot;
  for (const [tool, args] of [
    ['orchestration_read_agent', { instanceId }],
    ['orchestration_read_run_outputs', { instanceIds: [instanceId] }],
    ['orchestration_wait_agents', { runIds: ['theirs'], timeoutMs: 0 }],
    ['check_delegation', { runId: 'theirs' }],
    ['subordinate_history', { position }],
    ['subordinate_history', { runId: 'theirs' }],
  ] as const) {
    const replies = [await lead.attempt(tool, args), await stranger.attempt(tool, args)];
    expect(replies, tool).toMatchObject([{ success: true }, { success: false }]);
  }
  const found = async ({ tool }) => (await tool('subordinate_history', { query: 'private' })).entries.length;
  expect([await found(lead), await found(stranger)]).toEqual([1, 0]);
});
