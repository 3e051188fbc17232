import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answers, event, fillTeam, lengthenLog, workAnswers } from '../../../../testing/index.ts';
import { apiOf, scratchFolder } from '../support/index.ts';
import { musterWithCli } from '../support/with-cli.ts';
import { succeeded } from './support.ts';

test('an imported workspace gives the same answers, and goes on from there', async () => {
  const muster = await musterWithCli();
  const { docs } = await fillTeam(muster);
  await lengthenLog(muster.databaseUrl, ['shop', 'helper'], 150);
  const quiet = await muster.register('Quiet', { instanceId: 'quiet' });
  await muster.http('POST', '/v1/instances/quiet/heartbeat', { everySeconds: 600 }, quiet.token);
  const orders = await docs.inbox();
  const folder = scratchFolder();
  const file = join(folder, 'team.ndjson');
  succeeded(await muster.cli(['export', '--output', file]));
  expect([readdirSync(folder), statSync(file).mode & 0o777]).toEqual([['team.ndjson'], 0o600]);
  expect(readFileSync(file, 'utf8')).not.toContain('mst_');

  expect((await muster.cli(['import', file])).stderr).toContain('choose another name with --workspace');
  const access = JSON.parse(
    succeeded(await muster.cli(['import', '-', '--workspace', 'copy'], { input: readFileSync(file) })),
  );
  const copy = apiOf(access);
  expect(await answers(copy)).toEqual(await answers(muster));
  expect(await workAnswers(copy)).toEqual(await workAnswers(muster));
  expect((await answers(copy)).roster.idle).toEqual(['Quiet']);
  expect(await copy.allEvents()).toEqual(await muster.allEvents());
  const outputOf = async ({ lead }: typeof copy) =>
    (await lead.tool('orchestration_read_agent', { instanceId: 'shop' })).output;
  expect(await outputOf(copy)).toEqual(await outputOf(muster));
  expect(await copy.agent('docs', access.opsToken).inbox()).toEqual(orders);

  const resent = [{ ...event('work.queued', { key: '#3' }), id: 'once' }, event('run.resumed')];
  const { position } = await muster.lead.status();
  expect(await copy.agent('shop', access.opsToken).report(resent)).toEqual({
    accepted: 1,
    duplicates: 1,
    position: position + 1,
  });
  succeeded(await muster.cli(['verify', '--workspace', 'copy']));

  writeFileSync(file, 'kept');
  expect((await muster.cli(['export', '--workspace', 'none', '-o', file])).stderr).toContain('no workspace "none"');
  expect(readFileSync(file, 'utf8')).toBe('kept');
});
