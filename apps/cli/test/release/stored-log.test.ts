import { expect, test, vi } from 'vitest';
import { type Api, apiOf } from '../support/index.ts';
import { fixturePath, readFixture, serveDump } from './fixtures.ts';

/** What the fixtures' team was doing at their last event, which no later release may read otherwise. */
async function expectTheTeam({ lead, http }: Api) {
  const shop = await vi.waitFor(() => lead.see('shop'), { timeout: 30_000 });
  expect(shop).toMatchObject({ workItem: { key: '#2' }, violations: 1, buckets: { done: 1, queued: 1, running: 1 } });
  const [{ state, delivery, costUsd, agents }] = (await lead.tool('work_status', { key: '1' })).items;
  expect([state, delivery, costUsd, agents]).toEqual(['done', 'uncommitted', 0.25, ['Shop']]);
  const digest = await lead.tool('team_digest', { since: 0 });
  expect(digest).toMatchObject({ counts: { irreversibleActs: 3, done: 1 }, costUsd: 0.75 });
  const then = await lead.status({ asOf: LAST_POSITION, scope: 'all' });
  expect(then.roster).toMatchObject({ needs_input: ['Helper'], working: ['Shop', 'Manual'] });
  const { output } = await lead.tool('orchestration_read_agent', { instanceId: 'shop' });
  expect(output.latestAssistantText).toBe('Done with the [redacted].');
  const { orders } = (await http('GET', '/v1/instances/docs/inbox')).body;
  expect(orders).toMatchObject([{ kind: 'stop' }]);
}

const LAST_POSITION = Math.max(
  ...readFixture('export.ndjson')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).position ?? 0),
);

test("the release's dump opens after the migrations, and its export imports", async () => {
  const muster = await serveDump(readFixture('dump.sql'));
  await expectTheTeam(muster);
  expect(await muster.cli(['verify'])).toMatchObject({ code: 0 });

  const imported = await muster.cli(['import', fixturePath('export.ndjson'), '--workspace', 'copy']);
  expect(imported).toMatchObject({ code: 0 });
  await expectTheTeam(apiOf(JSON.parse(imported.stdout)));
});

test('`muster serve` says that an upgrade rebuilds the views, and when it is done', async () => {
  const { server } = await serveDump(`${readFixture('dump.sql')}; UPDATE public.generations SET fold_version = 0`);
  await vi.waitFor(() => expect(server.output.stderr).toContain('The upgrade is done'), { timeout: 30_000 });
  expect(server.output.stderr).toContain(`is rebuilding its views from ${LAST_POSITION} events`);
});
