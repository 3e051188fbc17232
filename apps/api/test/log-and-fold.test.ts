import { expect, test } from 'vitest';
import { act, end, event, start, teamsForFile } from '../../../testing/index.ts';

const { pair } = teamsForFile();

const inRepo = (name: string) =>
  event('tree.observed', { repo: { name, githubRepo: `acme/${name}`, path: `/${name}` }, files: [], baseline: true });

test('a closed agent is back once progress opens a run, and not for the late progress of an ended one', async () => {
  const { lead, pilot } = await pair();
  await pilot.report(start('r1'), end());
  await lead.tool('orchestration_close_agent', { instanceId: pilot.instanceId });
  await pilot.report(event('run.progressed', { runId: 'r1' }));
  expect((await lead.status()).total).toBe(0);
  await pilot.report(event('run.progressed', { runId: 'r2' }), act('push.force'));
  expect(await lead.status()).toMatchObject({ total: 1, counts: { working: 1 }, flagged: { irreversibleActs: 1 } });
});

test('progress takes a goal whose start was lost, and the late start is no reuse', async () => {
  const { lead, pilot } = await pair();
  const { runId } = await lead.tool('delegate_goal', { instanceId: pilot.instanceId, objective: 'Fix the cart' });
  await pilot.report(event('run.progressed', { runId }));
  expect(await pilot.inbox()).toEqual([]);
  expect((await pilot.report(end(), start(runId))).warnings).toBeUndefined();
});

test("a start under an ended run's id warns its sender and the Lead, unless it is the same event again", async () => {
  const { lead, pilot } = await pair();
  const first = { ...start('r1'), id: 'e1' };
  await pilot.report(first, end());
  expect((await pilot.report(first)).warnings).toBeUndefined();
  const { warnings } = await pilot.report(first, first, start('r1'), event('work.started', { key: '#5' }));
  expect(warnings).toEqual([{ code: 'run_id_reused', message: expect.stringMatching(/^Event 2: runId was started/) }]);
  expect(await lead.see(pilot.instanceId)).toMatchObject({
    activity: 'idle',
    workItem: null,
    warnings: [{ code: 'run_id_reused' }],
  });
});

test('one number in two repositories is two items, each with a fact of its own', async () => {
  const { muster, lead, pilot } = await pair();
  const item = event('work.started', { key: '#12' });
  for (const events of [
    [start('r1'), item],
    [inRepo('shop'), event('work.finished', { key: '#12', outcome: 'done' }), end()],
    [start('r2'), item],
    [inRepo('docs')],
  ]) {
    await pilot.report(events);
    await lead.status();
  }
  const { workItem, work } = await lead.see(pilot.instanceId);
  expect(workItem).toMatchObject({ key: '#12', repo: 'acme/docs' });
  expect(work.map(({ repo, status }) => `${repo} ${status}`)).toEqual(['acme/docs running', 'acme/shop done']);
  expect((await lead.tool('check_delegation', { runId: 'r1' })).workItem).toMatchObject({
    repo: 'acme/shop',
    outcome: 'done',
  });
  const facts = await muster.sql(
    `select key from facts where instance_id = '${pilot.instanceId}' and key like 'work:%' order by key`,
  );
  expect(facts.map(({ key }) => key)).toEqual(['work:#12@acme/docs', 'work:#12@acme/shop']);
});

test('a position beyond the log is refused wherever one is taken, and the head is not', async () => {
  const { lead, pilot } = await pair();
  const { position } = await lead.status();
  const errorsAt = (at: number) =>
    Promise.all(
      [
        lead.attempt('subordinate_status', { changedSince: at }),
        lead.attempt('subordinate_status', { changedSince: at, asOf: '1' }),
        lead.attempt('subordinate_status', { asOf: String(at) }),
        lead.attempt('subordinate_history', { since: String(at) }),
        lead.attempt('acknowledge_acts', { instanceId: pilot.instanceId, upTo: at }),
      ].map(async (reply) => (await reply).error),
    );
  expect(await errorsAt(position)).toEqual(Array(5).fill(undefined));
  expect(await errorsAt(position + 1)).toEqual(Array(5).fill('invalid_field'));
});
