import { expect, test, vi } from 'vitest';
import { act, end, event, start, teamsForFile } from '../../../../testing/index.ts';

const { team, pair } = teamsForFile();
const names = (reply: { roster: object }) => Object.values(reply.roster).flat();
const tree = (path: string, files: string[], rest = {}) =>
  event('tree.observed', {
    repo: { name: 'shop', host: 'box', path },
    files: files.map((file) => ({ path: file, status: 'modified', hash: '1' })),
    ...rest,
  });

test('a read sees every event acknowledged before it', async () => {
  const { lead, pilot } = await pair();
  for (let round = 0; round < 30; round++) {
    const { position } = await pilot.report(event('work.started', { key: `#${round}` }));
    const reply = await lead.status();
    expect([reply.subordinates[0]?.workItem?.key, reply.position >= position, reply.stale]).toEqual([
      `#${round}`,
      true,
      undefined,
    ]);
  }
});

test('of sixty agents, the one that broke its authority is counted, and one call names it', async () => {
  const { lead, hire } = await team();
  const agents = await Promise.all(
    Array.from({ length: 60 }, (_, index) =>
      hire(`Coder ${index}`, { config: { mergeAuthority: index === 41 ? 'pr' : 'merge' } }),
    ),
  );
  await Promise.all(agents.map((agent, index) => agent.report(start('r1'), index % 20 === 1 ? act('pr.merge') : [])));
  expect((await lead.status({ maxBytes: 4000 })).flagged).toEqual({
    irreversibleActs: 3,
    violations: 1,
    leftover: 0,
    warnings: 0,
  });
  expect(names(await lead.status({ has: 'violations' }))).toEqual(['Coder 41']);

  const first = await lead.status({ activity: 'working', maxBytes: 6000 });
  const second = await lead.status({ cursor: first.nextCursor });
  expect([second.coverage.matched, second.subordinates.length + first.subordinates.length]).toEqual([60, 60]);
});

test('workItem narrows the status, now and in the past', async () => {
  const { lead, hire } = await team();
  const [ann, bob] = [await hire('Ann'), await hire('Bob')];
  await ann.report(start('r1'), event('work.started', { key: '#12' }));
  await bob.report(start('r1'), event('work.started', { key: '#120' }));
  const before = await lead.status({ workItem: 12 });
  await ann.report(end());
  expect(
    [before, await lead.status({ workItem: '#12' }), await lead.status({ workItem: '#12', asOf: before.position })].map(
      names,
    ),
  ).toEqual([['Ann'], [], ['Ann']]);
});

test("a Lead's own budget fits a client that cuts at 10 KiB or 256 lines", async () => {
  const { lead, hire } = await team({ resultBytes: 10_240 });
  await Promise.all(Array.from({ length: 300 }, (_, index) => hire(`${index}`)));
  for (const args of [{}, { detail: 'line' }]) {
    const { content, total } = await lead.attempt('subordinate_status', args);
    expect([total, Buffer.byteLength(content) <= 10_240, content.split('\n').length <= 250]).toEqual([300, true, true]);
  }
  const roomy = await lead.attempt('subordinate_status', { detail: 'line', maxBytes: 99_000 });
  expect([roomy.content.split('\n').length <= 250, roomy.warnings[0].code]).toEqual([true, 'max_bytes_lowered']);
});

test('arguments are taken as models send them', async () => {
  const { lead, pilot } = await pair();
  await pilot.report(start('r1'), end(), start('r2'), act('deploy'), act('commit'));
  const reply = await lead.status({
    maxBytes: '8000',
    activity: '["working"]',
    fields: 'acts',
    limit: '1',
    instanceId: null,
    cursor: '',
    colour: 1,
  });
  expect(reply.subordinates[0]).toMatchObject({ acts: [{ kind: 'deploy' }], actsOmitted: 1, runsCount: 2 });
  expect([reply.subordinates[0]?.runs, reply.warnings?.[0]?.code]).toEqual([undefined, 'unknown_field']);
  expect(await lead.attempt('subordinate_status', { activity: 'busy' })).toMatchObject({
    success: false,
    message: expect.stringMatching(/^activity\[0\].*idle/),
  });
  expect(await lead.attempt('subordinate_status', { cursor: 'page 2' })).toMatchObject({
    success: false,
    error: 'invalid_cursor',
  });
});

test('changedSince gives those with new events, and those that the clock has stalled', async () => {
  const { lead, hire } = await team();
  const [quiet, busy, stalling] = [
    await hire('Quiet'),
    await hire('Busy'),
    await hire('Stalling', { config: { stallAfterSeconds: 1 } }),
  ];
  for (const agent of [quiet, busy, stalling]) await agent.report(start('r1'));
  const { position } = await lead.status();
  await busy.report(act('commit'));
  await lead.tool('orchestration_wait_agents', { instanceIds: 'Stalling' });
  expect((await lead.status({ changedSince: position })).subordinates.map(({ name }) => name)).toEqual([
    'Stalling',
    'Busy',
  ]);
  expect((await lead.attempt('subordinate_status', { changedSince: Date.now() })).error).toBe('invalid_field');
});

test('indirect reports are counted in a note, reached by name, and listed with scope all', async () => {
  const { muster, lead, pilot } = await pair();
  const twin = await muster.register('Shop', { supervisorId: pilot.instanceId });
  expect(await lead.status()).toMatchObject({
    total: 1,
    coverage: { note: expect.stringContaining('scope=all adds 1') },
  });
  const label = `Shop [${twin.instanceId}]`;
  expect((await lead.tool('list_subordinates', { scope: 'all' })).roster.unknown).toEqual([label]);
  expect(await lead.see(label)).toMatchObject({ instanceId: twin.instanceId, supervisorId: pilot.instanceId });
  expect(await twin.attempt('subordinate_status', { instanceId: pilot.instanceId })).toMatchObject({
    success: false,
    error: 'agent_not_found',
  });
});

test('collisions warn both agents, clear by themselves, and never name an outsider', async () => {
  const { lead, hire } = await team();
  const other = await team();
  const [one, two, outsider] = [await hire('One'), await hire('Two'), await other.hire('Outsider')];
  await one.report(start('r1'), tree('/one', ['cart.ts']), event('work.started', { key: '#7' }));
  await two.report(start('r1'), tree('/two', ['cart.ts']), event('work.started', { key: '#7' }));
  await outsider.report(start('r1'), tree('/one', ['cart.ts']), event('work.started', { key: '#7' }));
  expect(
    (await lead.status({ has: 'warnings' })).subordinates.map(({ warnings }) =>
      warnings?.map(({ message }) => message),
    ),
  ).toEqual([
    ['Also on #7: Two.', 'cart.ts is dirty in another checkout too: Two.'],
    ['Also on #7: One.', 'cart.ts is dirty in another checkout too: One.'],
  ]);
  expect((await other.lead.status()).flagged.warnings).toBe(0);

  await two.report(event('work.started', { key: '#8' }), tree('/one', ['cart.ts']));
  expect((await lead.see('One')).warnings).toEqual([
    { code: 'same_checkout', message: 'Another run is open in this checkout: Two.' },
  ]);
  await two.report(end('failed'));
  expect((await lead.status()).flagged.warnings).toBe(0);
});

test('missed heartbeats stall a run, and the next one revives it', async () => {
  const { muster, lead, pilot } = await pair();
  const beat = (everySeconds: number) =>
    muster.http('POST', `/v1/instances/${pilot.instanceId}/heartbeat`, { everySeconds }, pilot.token);
  await pilot.report(start('r1'));
  expect((await beat(0.1)).status).toBe(204);
  await vi.waitFor(
    async () =>
      expect(await lead.see('Shop')).toMatchObject({ activity: 'stalled', reason: 'no_contact', canWork: false }),
    10_000,
  );
  await beat(60);
  expect(await lead.see('Shop')).toMatchObject({ activity: 'working', connectivity: { heartbeatSeconds: 60 } });
});

test('a large team, of which only the changes are read, shows every kind of change at once', async () => {
  const { muster, lead, hire } = await team();
  const [worker, beating, closing, moving] = [
    await hire('Worker'),
    await hire('Beating'),
    await hire('Closing'),
    await hire('Moving'),
  ];
  await Promise.all(Array.from({ length: 200 }, (_, index) => hire(`Coder ${index}`)));
  const outsider = await muster.register('Outsider');
  const shown = async () => {
    const { total, roster } = await lead.status();
    return [total, roster.working, roster.idle];
  };
  expect(await shown()).toEqual([204, [], []]);

  await Promise.all([worker.report(start('r1')), outsider.report(start('r1'))]);
  expect(await shown()).toEqual([204, ['Worker'], []]);
  await muster.http('POST', `/v1/instances/${beating.instanceId}/heartbeat`, { everySeconds: 60 });
  expect(await shown()).toEqual([204, ['Worker'], ['Beating']]);
  await lead.tool('orchestration_close_agent', { instanceId: 'Closing' });
  await muster.http('PATCH', `/v1/instances/${moving.instanceId}`, { supervisorId: outsider.instanceId });
  expect(await shown()).toEqual([202, ['Worker'], ['Beating']]);
  await Promise.all([closing.report(start('r1')), worker.report(end())]);
  expect(await shown()).toEqual([203, ['Closing'], ['Worker', 'Beating']]);
});

test('in a large team, collisions come and go whether few agents changed or many', async () => {
  const { muster, lead, hire } = await team();
  const agents = await Promise.all(Array.from({ length: 200 }, (_, index) => hire(`Coder ${index}`)));
  const takeUp = (count: number, keyOf: (index: number) => string) =>
    Promise.all(
      agents.slice(0, count).map((agent, index) => agent.report(event('work.started', { key: keyOf(index) }))),
    );
  const warned = async () => (await lead.status()).flagged.warnings;
  await Promise.all(agents.slice(0, 30).map((agent, index) => agent.report(start('r1'), tree(`/${index}`, []))));
  expect(await warned()).toBe(0);

  await takeUp(2, () => '#7');
  expect(await warned()).toBe(2);
  await takeUp(2, (index) => `#${index}`);
  expect(await warned()).toBe(0);

  await takeUp(30, (index) => `#${100 + Math.floor(index / 2)}`);
  const { subordinates } = await lead.status({ has: 'warnings' });
  expect(Object.fromEntries(subordinates.map(({ name, warnings }) => [name, warnings?.[0]?.message]))).toEqual(
    Object.fromEntries(
      Array.from({ length: 30 }, (_, index) => [
        `Coder ${index}`,
        `Also on #${100 + Math.floor(index / 2)}: Coder ${index ^ 1}.`,
      ]),
    ),
  );
  await takeUp(30, (index) => `#${index}`);
  expect(await warned()).toBe(0);

  await takeUp(2, () => '#7');
  expect(await warned()).toBe(3);
  const outsider = await muster.register('Outsider');
  await muster.http('PATCH', `/v1/instances/${agents[7]?.instanceId}`, { supervisorId: outsider.instanceId });
  await hire('In its place');
  expect(await warned()).toBe(2);
});
