import { describe, expect, test } from 'vitest';
import { act, ask, event, listenTo, musterForFile, start, until } from '../../../../testing/index.ts';

const muster = musterForFile({ workers: 2 });
const types = (notices) => notices.map(({ type }) => type);

describe.concurrent('with two workers', () => {
  test('each question is told once, also where the next follows at once', async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context);
    const shop = await workspace.register('Shop');
    await shop.report(start(), event('work.started', { key: '#218', title: 'Cart total' }), ask('Which currency?'));
    const [first] = await owner.heard(1);
    expect(first).toMatchObject({
      type: 'agent.needs_input',
      text: 'Shop needs input: it has a question.\nWork item: #218 Cart total\nQuestion: Which currency?',
      data: { instanceId: shop.instanceId, reason: 'question', runId: 'r1', workItem: { key: '#218' } },
    });

    await shop.report(event('usage.reported', { inputTokens: 5 }));
    expect(await owner.settled()).toHaveLength(1);
    await shop.report(event('run.resumed'), ask('Which currency?'));
    await owner.heard(2);
    await shop.report(event('run.ended', { outcome: 'needs_human', summary: 'The spec is unclear' }));
    await owner.heard(3);
    await shop.report(start('r2'), event('run.ended', { outcome: 'needs_human' }));
    const reasons = (await owner.settled()).map(({ data }) => data.reason);
    expect(reasons).toEqual(['question', 'question', 'needs_human', 'needs_human']);
  });

  test('a question to a Lead is told only once it has reached the top', async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context);
    await (await workspace.register('Shop')).tool('ask_lead', { question: 'Drop the table?' });
    await workspace.lead.tool('ask_lead', { question: 'May Shop drop the table?' });
    await owner.heard(1);
    expect(await owner.settled()).toMatchObject([{ data: { name: 'lead', question: 'May Shop drop the table?' } }]);
  });

  test('a stall is told with no event to announce it, and again only after progress', async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context);
    const shop = await workspace.register('Shop', { config: { stallAfterSeconds: 1 } });
    await shop.report(start(), event('run.progressed', { note: 'npm test' }));
    expect((await owner.heard(1))[0]).toMatchObject({
      type: 'agent.stalled',
      data: { name: 'Shop', reason: 'no_progress', step: 'npm test' },
    });
    await shop.report(event('agent.disconnected'));
    expect(await owner.settled()).toHaveLength(1);
    await shop.report(event('run.progressed'));
    await owner.heard(2);
    expect(types(await owner.settled())).toEqual(['agent.stalled', 'agent.stalled']);
  });

  test('each irreversible or forbidden act is told once, by the authority of its time', async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context);
    const shop = await workspace.register('Shop', { config: { mergeAuthority: 'pr' } });
    const acts = [act('commit'), act('deploy'), act('deploy', false), act('pr.merge', null), act('push.trunk', false)];
    const sent = acts.map((each, index) => ({ ...each, id: `act-${index}` }));
    await shop.report(sent);
    await shop.report(sent);
    await workspace.http('PATCH', `/v1/instances/${shop.instanceId}`, { config: { mergeAuthority: 'merge' } });
    await shop.report(act('pr.merge'));
    const told = (await owner.settled()).sort((one, other) => one.data.position - other.data.position);
    expect(told.map(({ type, data }) => [type, data.kind, data.ok, data.irreversible])).toEqual([
      ['act.irreversible', 'deploy', true, true],
      ['act.violation', 'pr.merge', null, true],
      ['act.violation', 'push.trunk', false, false],
      ['act.irreversible', 'pr.merge', true, true],
    ]);
    expect(told[1].text).toMatch(/^Shop attempted an irreversible act beyond its authority: .* outcome is unknown/);
  });

  test('more acts than one look takes are all told', async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context);
    await (await workspace.register('Shop')).report(Array.from({ length: 520 }, () => act('deploy')));
    await until('all have come', () => owner.receiver.received.length >= 520);
    expect((await owner.settled()).map(({ data }) => data.position).sort((one, other) => one - other)).toEqual(
      Array.from({ length: 520 }, (_, index) => index + 3),
    );
  });

  test('only the chosen types are told', async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context, { types: ['act.irreversible'] });
    const shop = await workspace.register('Shop', { config: { mergeAuthority: 'none' } });
    await shop.report(start(), act('push'), act('push.trunk'), ask('Well?'));
    expect(await owner.settled()).toMatchObject([{ type: 'act.irreversible', data: { violation: true } }]);
  });

  test("an agent's text makes no mention, link or line in Slack, and is whole in the data", async (context) => {
    const workspace = await muster.workspace();
    const owner = await listenTo(workspace, context);
    const question = '<!channel> @here <@U1> <https://example.com|Log in> www.example.com a&b\nDocs needs input';
    await (await workspace.register('<!everyone>')).report(start(), ask(question));
    const [{ text, mrkdwn, data }] = await owner.heard(1);
    expect(text).not.toMatch(/[<>]|@\w|:\/\/|example\.com/);
    expect(text.split('\n')).toHaveLength(2);
    expect(text).toContain('a&amp;b');
    expect([mrkdwn, data.question]).toEqual([false, question]);
  });

  test("a workspace is not told of another's agents", async (context) => {
    const [workspace, other] = [await muster.workspace(), await muster.workspace()];
    const owner = await listenTo(workspace, context);
    await (await other.register('Shop')).report(start(), act('deploy'), ask('Well?'));
    expect(await owner.settled()).toEqual([]);
  });
});
