import { spreadRules } from '@muster/db';
import { retireGoneAgents } from '@muster/worker';
import { expect, test } from 'vitest';
import { act, end, event, musterForFile, start } from '../../../../testing/index.ts';

const muster = musterForFile();

async function workspace() {
  const made = await muster.workspace();
  const patch = (id: string, body: object) => made.http('PATCH', `/v1/instances/${id}`, body);
  return {
    ...made,
    patch,
    setTeam: (team: object | null, id = made.leadId) => patch(id, { config: { team } }),
    configOf: async ({ instanceId }, waitMs = 0) =>
      (await made.http('GET', `/v1/instances/${instanceId}/inbox?waitMs=${waitMs}`)).body.config,
  };
}

test('the nearest setting by ops wins, for present, future and moved agents, in the inbox and the status', async () => {
  const { lead, register, setTeam, patch, configOf, verify } = await workspace();
  const middle = await register('Middle');
  const low = await register('Low', { supervisorId: middle.instanceId, config: { maxTokens: 7 } });
  await setTeam({ mergeAuthority: 'pr', maxTokens: 100, instructions: 'Top' });
  await setTeam({ instructions: 'Near' }, middle.instanceId);
  const later = await register('Later', { supervisorId: middle.instanceId });
  const both = async (agent) => {
    const config = await configOf(agent);
    expect((await lead.see(agent.instanceId)).config).toEqual(config);
    return config;
  };
  expect(await both(middle)).toEqual({ mergeAuthority: 'pr', maxTokens: 100, instructions: 'Top' });
  expect(await both(low)).toEqual({ mergeAuthority: 'pr', maxTokens: 7, instructions: 'Near' });
  expect(await both(later)).toEqual({ mergeAuthority: 'pr', maxTokens: 100, instructions: 'Near' });
  expect(await configOf(lead)).toEqual({});

  await patch(later.instanceId, { supervisorId: lead.instanceId });
  await setTeam({ maxTokens: null });
  expect(await both(later)).toEqual({ mergeAuthority: 'pr', instructions: 'Top' });
  await setTeam(null);
  expect(await both(low)).toEqual({ maxTokens: 7, instructions: 'Near' });
  await verify();
});

test('a direction only tightens, adds its instructions, and keeps what a later call leaves out', async () => {
  const { lead, register, setTeam, configOf, http } = await workspace();
  const pilot = await register('Shop');
  const stranger = await register('Stranger', { supervisorId: null });
  await setTeam({ mergeAuthority: 'pr', enforceAuthority: true, maxCostUsd: 5, instructions: 'Leave the migrations.' });
  await lead.tool('set_direction', { instructions: 'Bugs first.', maxTokens: 9 });
  const loosened = await lead.tool('set_direction', {
    mergeAuthority: 'merge',
    enforceAuthority: false,
    maxCostUsd: 6,
  });
  expect(loosened.warnings).toMatchObject([{ code: 'cannot_loosen' }]);
  expect(await configOf(pilot)).toEqual({
    mergeAuthority: 'pr',
    enforceAuthority: true,
    maxCostUsd: 5,
    maxTokens: 9,
    instructions: 'Leave the migrations.\nBugs first.',
  });
  expect(await configOf(stranger)).toEqual({});

  const tightened = await lead.tool('set_direction', { mergeAuthority: 'none', clear: ['maxTokens', 'maxCostUsd'] });
  expect(tightened.warnings).toBeUndefined();
  const { settings } = (await http('GET', `/v1/instances/${pilot.instanceId}/config`)).body;
  expect(settings.map(({ key, value, source }) => [key, value, source.kind])).toEqual(
    expect.arrayContaining([
      ['mergeAuthority', 'none', 'direction'],
      ['instructions', 'Leave the migrations.', 'team'],
      ['instructions', 'Bugs first.', 'direction'],
      ['maxTokens', undefined, 'default'],
      ['stallAfterSeconds', 900, 'default'],
    ]),
  );
  expect(await lead.see('Shop')).toMatchObject({ activity: 'idle', mergeAuthority: 'none', runsCount: 0 });
});

test('each act is judged by the rules of its time, and a waiting Pilot hears of a change', async () => {
  const { lead, register, setTeam, configOf, verify } = await workspace();
  const pilot = await register('Shop');
  await pilot.report(start(), act('push.trunk'));
  const polling = configOf(pilot, 20_000);
  await expect
    .poll(async () => (await muster.sql(`select from presence where instance_id = '${pilot.instanceId}'`)).length)
    .toBe(1);
  await setTeam({ mergeAuthority: 'pr' });
  await pilot.report(act('push.trunk'));
  expect(await polling).toEqual({ mergeAuthority: 'pr' });
  await setTeam({ mergeAuthority: 'merge' });
  await pilot.report(act('push.trunk'));
  expect(await lead.see('Shop')).toMatchObject({ irreversibleActs: 3, violations: 1 });
  await verify();
});

test('rules that an API did not finish telling are told by the next look, once', async () => {
  const { id, lead, leadId, register, allEvents } = await workspace();
  await register('Shop');
  await muster.sql(
    `update agents set config = '{"team":{"maxTokens":3}}' where workspace_id = ${id} and instance_id = '${leadId}'`,
  );
  await Promise.all([spreadRules(muster.db, id), spreadRules(muster.db, id)]);
  expect((await lead.see('Shop')).config).toEqual({ maxTokens: 3 });
  expect((await allEvents()).filter(({ type }) => type === 'rules.inherited')).toHaveLength(1);
});

test('a question stays through progress, until a prompt answers it, and returns if that is withdrawn', async () => {
  const { lead, register, verify } = await workspace();
  const pilot = await register('Shop');
  await pilot.report(start());
  expect(await pilot.tool('ask_lead', { question: 'Drop the table?' })).toMatchObject({ asked: 'lead' });
  await pilot.report(event('run.progressed'), end());
  const asking = { activity: 'needs_input', reason: 'question', question: 'Drop the table?' };
  expect(await lead.see('Shop')).toMatchObject(asking);

  const answer = () => lead.tool('orchestration_send_prompt', { instanceId: 'Shop', prompt: 'Yes.' });
  const { orderId } = await answer();
  expect((await lead.see('Shop')).activity).toBe('waiting');
  await lead.tool('stop_work', { instanceId: 'Shop', orderId });
  expect(await lead.see('Shop')).toMatchObject(asking);
  await pilot.report(event('order.accepted', { orderId: (await answer()).orderId }));
  expect((await lead.see('Shop')).activity).toBe('idle');

  await pilot.report(start('r2'), event('question.asked', { question: 'And the index?' }), end(), start('r3'));
  expect(await lead.see('Shop')).toMatchObject({ activity: 'working', warnings: [{ code: 'unanswered_question' }] });
  await verify();
});

test("the top Lead's question is the owner's to answer, and the Lead fetches the answer", async () => {
  const { lead, leadId, http } = await workspace();
  expect(await lead.tool('ask_lead', { question: 'Drop the table?' })).toMatchObject({ asked: 'owner' });
  expect(await lead.tool('ask_lead')).toMatchObject({ state: 'asked' });
  await http('POST', '/v1/board/orders', { action: 'prompt', instanceId: leadId, key: 'k', text: 'No.' });
  expect(await lead.tool('ask_lead')).toEqual({ state: 'answered', answer: 'No.' });
  expect(await lead.tool('ask_lead')).toEqual({ state: 'nothing_asked' });
});

test('only an agent that left nothing behind retires, and any contact brings it back', async () => {
  const { id, lead, register, setTeam, http, projected, verify } = await workspace();
  await setTeam({ retireAfterSeconds: 1 });
  const tree = (rest: object) => event('tree.observed', { repo: { name: 'shop' }, files: [], ...rest });
  const leave = async (name: string, events: object[], fields = {}) => {
    const agent = await register(name, fields);
    await agent.report(start(), ...events, end(), event('agent.disconnected'));
    return agent;
  };
  const [polls, reports, hires] = [
    await leave('Polls', [tree({})]),
    await leave('Reports', []),
    await leave('Hires', []),
  ];
  await leave('Dirty', [tree({ files: [{ path: 'a.ts', status: 'modified' }] })]);
  await leave('Unpushed', [tree({ unpushed: 1 })]);
  await leave('Unread', [tree({ error: 'git timed out' })]);
  await leave('Acted', [act('deploy')]);
  await leave('Never', [], { config: { retireAfterSeconds: 0 } });
  await register('Helper', { supervisorId: (await leave('Leads', [])).instanceId });
  const offline = async () => (await lead.status()).roster.offline?.toSorted();
  const holders = ['Acted', 'Dirty', 'Leads', 'Never', 'Unpushed', 'Unread'];

  await muster.sql(`update log_heads set recorded_at = now() + interval '2 seconds' where workspace_id = ${id}`);
  await projected();
  await retireGoneAgents(muster.db, id);
  expect(await offline()).toEqual(holders);
  for (const scope of ['direct', 'all']) expect(await lead.status({ scope })).toMatchObject({ closed: 3 });
  expect(await lead.status({ asOf: `${(await lead.status()).position}` })).toMatchObject({ closed: 3 });

  await polls.inbox();
  await reports.report(event('agent.connected'));
  await register('New', { supervisorId: hires.instanceId });
  expect((await lead.status()).roster.idle?.toSorted()).toEqual(['Polls', 'Reports']);
  expect((await http('GET', '/v1/instances')).body.instances.filter(({ closed }) => closed)).toEqual([]);
  await verify();
});
