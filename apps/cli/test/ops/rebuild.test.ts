import { createTestDatabase, holdOpen } from '@muster/db/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { answers, event, fillTeam, lengthenLog } from '../../../../testing/index.ts';
import { progressLine } from '../../src/terminal/progress-bar.ts';
import { musterWithCli } from '../support/with-cli.ts';
import { serveForTest, succeeded } from './support.ts';

const soon = <Result>(check: () => Promise<Result>) => vi.waitFor(check, { timeout: 40_000, interval: 25 });

/** Keeps any rebuild from flipping, by holding the live generation as a projector does. */
const holdLiveGeneration = (url: string) =>
  holdOpen(url, "select from generations where state = 'live' for no key update");

test('a rebuild is shared by those who ask, can be cancelled, and is only for ops', async () => {
  const muster = await musterWithCli();
  await fillTeam(muster);
  const before = await answers(muster);
  const release = await holdLiveGeneration(muster.databaseUrl);
  await muster.sql(`insert into generations values (1, 2, (select fold_version from generations), 'building');
    insert into rebuilds (workspace_id, generation, id, fold_version, holder, held_until)
    select 1, 2, 'rb-held', max(fold_version), 'another', now() + '55 seconds' from generations`);
  expect((await muster.http('POST', '/v1/rebuilds')).body.id).toBe('rb-held');
  const watching = muster.spawn(['rebuild']);
  await soon(async () => expect(watching.output.stderr).toContain('rb-held is running'));
  await release();

  expect(succeeded(await muster.cli(['rebuild', '--cancel']))).toBe('Cancelled rebuild rb-held.\n');
  expect(await watching.done).toMatchObject({ code: 1, stderr: expect.stringContaining('was cancelled') });
  await soon(async () => expect(await muster.sql('select generation from generations')).toEqual([{ generation: 1 }]));
  expect(await answers(muster)).toEqual(before);
  expect((await muster.http('GET', '/v1/rebuilds/none%00')).body.code).toBe('rebuild_not_found');
  expect((await muster.http('POST', '/v1/rebuilds', {}, muster.leadToken)).status).toBe(403);
  expect((await muster.cli(['rebuild', '--workspace', 'default'])).code).toBe(2);
});

test('a rebuild goes on from its last write after a kill', async () => {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const env = { DATABASE_URL: database.url };
  const first = await serveForTest({ env });
  await fillTeam(first);
  const before = await answers(first);
  const release = await holdLiveGeneration(database.url);
  const { id } = (await first.http('POST', '/v1/rebuilds')).body;
  await soon(async () => expect((await first.http('GET', `/v1/rebuilds/${id}`)).body.done).toBe(before.position));
  const written = () => first.sql('select xmin::text from summaries where generation = 2 order by instance_id');
  const rows = await soon(async () => {
    expect(await written()).toHaveLength(5);
    return written();
  });
  await first.stop('SIGKILL');
  await release();
  await first.sql('update rebuilds set held_until = now()');

  const second = await serveForTest({ env, home: first.home });
  await soon(async () => expect((await second.http('GET', `/v1/rebuilds/${id}`)).body.state).toBe('done'));
  expect(await written()).toEqual(rows);
  expect(await answers(second)).toEqual(before);
});

test('a rebuild waits at an event of a newer release, and never skips it', async () => {
  const muster = await musterWithCli();
  await muster.sql(`insert into events values (2, now(), now(), 1, 99, 'lead', null, null, 'run.resumed', '{}');
    update log_heads set position = 2`);
  const result = await muster.cli(['rebuild', '--all']);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('position 2 is from a newer Muster') });
  expect((await muster.http('GET', '/v1/rebuilds')).body.rebuilds).toMatchObject([
    { state: 'running', done: 1, total: 2 },
  ]);
});

test('verify names each damaged agent and field, and a rebuild mends them', async () => {
  const muster = await musterWithCli();
  const { docs } = await fillTeam(muster);
  const before = await answers(muster);
  expect(succeeded(await muster.cli(['verify']))).toContain('5 agents as the log has it');
  await muster.sql(`
    update summaries set core = replace(core, 'run-2', 'run-9') where instance_id = 'shop';
    update sections set brief = 'rubbish' where instance_id = 'helper' and section = 'work';
    delete from facts where instance_id = 'shop' and key = 'work:#1@acme/shop';
    insert into facts values (1, 1, 'ghost', 'run:r', '{}');
    update agents set name = 'Wrong' where instance_id = 'docs';
    delete from agents where instance_id = 'gone';
    update orders set pending = false where kind = 'stop'`);

  const failed = await muster.cli(['verify']);
  expect(failed.code).toBe(1);
  expect(failed.stdout.split('\n').map((line) => line.split(' holds ')[0])).toEqual([
    'ghost: facts.run:r',
    'helper: sections.work.brief',
    'shop: summary.core.open.runId',
    'shop: facts.work:#1@acme/shop',
    'docs: roster.name',
    'gone: roster',
    expect.stringMatching(/^docs: orders\..+\.pending$/),
    '',
  ]);
  expect(failed.stdout).toContain('shop: summary.core.open.runId holds "run-9"; the log gives "run-2"');

  succeeded(await muster.cli(['rebuild']));
  expect((await muster.cli(['verify'])).stderr).toContain('3 differences');
  expect(succeeded(await muster.cli(['rebuild', '--all']))).toContain('Mended 3 rows');
  expect(JSON.parse(succeeded(await muster.cli(['verify', '--json'])))).toMatchObject({ ok: true, agents: 5 });
  expect(await answers(muster)).toEqual(before);
  expect(await docs.inbox()).toMatchObject([{ kind: 'stop' }]);

  await muster.sql("set muster.erasure = 'on'; delete from events where position = 9");
  expect((await muster.cli(['verify'])).stderr).toContain('no event at position 9');
});

test('verify and rebuild --all agree with the rows while agents write', async () => {
  const muster = await musterWithCli();
  const { shop } = await fillTeam(muster);
  await lengthenLog(muster.databaseUrl, ['shop', 'docs', 'helper'], 400);
  let writing = true;
  const writer = (async () => {
    for (let round = 0; writing; round++) {
      await shop.report(event('run.started', { runId: `r${round}`, objective: 'More' }));
      if (round % 10 === 0) await muster.register(`Late ${round}`);
    }
  })();
  const results = await Promise.all([muster.cli(['verify']), muster.cli(['rebuild', '--all'])]);
  writing = false;
  await writer;
  results.map(succeeded);
  expect(results[1].stdout).toContain('The roster and orders were right');
  await muster.verify();
});

test('the bar gives the rate and the time left', () => {
  expect(progressLine('Rebuilding', 250_000, 1_000_000, 50_000)).toBe(
    'Rebuilding [######------------------] 25% of 1,000,000, 50,000/s, 15 s left',
  );
});
