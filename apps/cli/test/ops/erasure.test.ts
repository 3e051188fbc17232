import { expect, test } from 'vitest';
import { answers, event, fillTeam, type Muster, stretchOfWork } from '../../../../testing/index.ts';
import { musterWithCli } from '../support/with-cli.ts';
import { succeeded } from './support.ts';

const SECRET = 'Zq7"hunter/é-correct-horse-battery';

/** The tables in which any row, or any sample that the planner keeps, holds the text. */
async function tablesHolding({ sql }: Muster, text: string) {
  const tables = (await sql("select tablename from pg_tables where schemaname = 'public'")).map((row) => row.tablename);
  const searches = [...tables, 'pg_stats'].map(
    (table) => `select '${table}' as name from ${table} t where strpos(t::text, '${text}') > 0`,
  );
  return (await sql(`${searches.join(' union ')} order by 1`)).map((row) => row.name);
}

test('redact leaves no copy in any table, however it was shortened, and the views agree with the log', async () => {
  const muster = await musterWithCli();
  const { shop, docs } = await fillTeam(muster);
  await muster.http('PATCH', '/v1/instances/docs', {
    name: `Docs ${SECRET}`,
    config: { instructions: `Use ${SECRET}` },
  });
  await muster.lead.tool('orchestration_send_prompt', { instanceId: 'docs', prompt: `Try ${SECRET}` });
  const leak = { ...event('message.recorded', { role: 'assistant', text: `It is ${SECRET}.` }), id: 'leak' };
  await shop.report(stretchOfWork(7, `${'x'.repeat(45)}${SECRET}`), leak, [
    event('run.progressed', {
      note: `${'y'.repeat(1985)}${SECRET}`,
      command: `open /?q=${encodeURIComponent(SECRET)}`,
    }),
  ]);
  await answers(muster);
  await muster.sql(`analyze; insert into webhooks values (1, 'http://127.0.0.1/unused', 's', '{}', 0, 0);
    insert into webhook_deliveries (workspace_id, type, body, offer_at)
    values (1, 'notice', '${JSON.stringify({ question: SECRET })}', now() + '1 day')`);
  const holders = await tablesHolding(muster, 'Zq7');
  expect(holders).toEqual(
    expect.arrayContaining(['agents', 'events', 'facts', 'messages', 'pg_stats', 'sections', 'summaries']),
  );

  const input = `\ufeff${SECRET}\r\n\r\n`;
  expect(succeeded(await muster.cli(['redact', '--dry-run'], { input }))).toContain('Would erase it from 10 events');
  expect(await tablesHolding(muster, 'Zq7')).toEqual(holders);
  const result = await muster.cli(['redact'], { input });
  expect(succeeded(result)).toBe('Erased it from 10 events, and from the views.\n');
  expect(result.stderr).not.toContain('Zq7');
  expect(await tablesHolding(muster, 'Zq7')).toEqual([]);

  expect((await muster.allEvents()).at(-1)).toMatchObject({ type: 'log.erased', data: { kind: 'redact', events: 10 } });
  expect(await muster.lead.see('docs')).toMatchObject({ name: 'Docs [redacted]' });
  expect((await docs.inbox()).at(-1).text).toBe('Try [redacted]');
  const { output } = await muster.lead.tool('orchestration_read_agent', { instanceId: 'shop' });
  expect(output.latestAssistantText).toBe('It is [redacted].');
  expect(await muster.sql('select from messages where chars <> length(body)')).toEqual([]);
  await muster.verify();
  expect(await shop.report(leak)).toMatchObject({ accepted: 0, duplicates: 1 });
});

test('redact keeps identifiers and says so, and refuses a text that would match too much', async () => {
  const muster = await musterWithCli();
  const shop = await muster.register('Shop');
  await shop.report(event('run.started', { runId: 'question-1', objective: 'A question' }), [
    event('run.paused', { reason: 'question', question: 'Why?' }),
  ]);
  const result = await muster.cli(['redact', 'question']);
  expect(succeeded(result)).toContain('from 1 event,');
  expect(result.stderr).toContain('It stays in an identifier of 2 events, at 3, 4.');
  expect(await muster.lead.see('Shop')).toMatchObject({ latest: 'A [redacted]', reason: 'question' });
  expect((await muster.cli(['redact', 'the'])).code).toBe(2);
});

test('prune drops old bodies only, changes no status, and is recorded', async () => {
  const muster = await musterWithCli();
  const { shop } = await fillTeam(muster);
  const { position: first } = await shop.report(event('message.recorded', { role: 'assistant', text: 'The newest' }));
  const { position, ...before } = await answers(muster);
  const bodies = async () => (await muster.sql('select body from messages')).map((row) => row.body);

  expect(succeeded(await muster.cli(['prune', '--before', '0m', '--dry-run']))).toContain(
    'Would drop the bodies of 7 messages',
  );
  expect(succeeded(await muster.cli(['prune', '--before', '30d']))).toContain('of 0 messages');
  expect(await bodies()).toHaveLength(7);
  expect(succeeded(await muster.cli(['prune', '--before', `${first}`]))).toContain('Dropped the bodies of 6 messages');
  expect(await bodies()).toEqual(['The newest']);
  expect(await answers(muster)).toEqual({ ...before, position: position + 1 });
  expect((await muster.allEvents()).at(-1)).toMatchObject({ type: 'log.erased', data: { kind: 'prune', events: 6 } });
  await muster.verify();
  await expect(muster.sql('delete from messages')).rejects.toThrow('append-only');
});
