import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createEmptyDatabase, queryOnce } from '@muster/db/testing';
import { EVENT_TYPES } from '@muster/domain';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { type Api, apiOf } from '../support/index.ts';
import { serveForTest, succeeded } from './support.ts';

const formats = readdirSync(new URL('fixtures', import.meta.url)).filter((name) => name.startsWith('format-'));
const pathOf = (format: string, file: string) => fileURLToPath(new URL(`fixtures/${format}/${file}`, import.meta.url));

/** What the fixtures' team was doing at their last event, which no later release may read otherwise. */
async function expectTheTeam({ lead, http }: Api) {
  const { head } = (await http('GET', '/v1/events?limit=1')).body;
  const then = await lead.status({ asOf: head, scope: 'all' });
  expect(then.roster).toMatchObject({ needs_input: ['Helper'], working: ['Shop', 'Manual'] });
  const shop = await vi.waitFor(() => lead.see('shop'), { timeout: 30_000 });
  expect(shop).toMatchObject({ workItem: { key: '#2' }, violations: 1, buckets: { done: 1, queued: 1, running: 1 } });
  const { output } = await lead.tool('orchestration_read_agent', { instanceId: 'shop' });
  expect(output.latestAssistantText).toBe('Done with the [redacted].');
  const { orders } = (await http('GET', '/v1/instances/docs/inbox')).body;
  expect(orders).toMatchObject([{ kind: 'stop' }]);
}

describe.each(formats)('%s', (format) => {
  test('its dump opens after the migrations, and its export imports', async () => {
    const database = await createEmptyDatabase();
    onTestFinished(database.drop);
    await queryOnce(database.url, readFileSync(pathOf(format, 'dump.sql'), 'utf8'));
    const muster = await serveForTest({ env: { DATABASE_URL: database.url } });
    await expectTheTeam(muster);
    succeeded(await muster.cli(['verify']));

    const imported = await muster.cli(['import', pathOf(format, 'export.ndjson'), '--workspace', 'copy']);
    await expectTheTeam(apiOf(JSON.parse(succeeded(imported))));
  });
});

test('the fixtures hold every type of event', () => {
  const exports = formats.map((format) => readFileSync(pathOf(format, 'export.ndjson'), 'utf8')).join('');
  expect(EVENT_TYPES.filter((type) => !exports.includes(`"type":"${type}"`))).toEqual([]);
});
