import { appendEvents, openDatabase } from '@muster/db';
import { AgentReplay, prepareServerEvent } from '@muster/domain';
import { expect, onTestFinished, test, vi } from 'vitest';
import { AgentCache } from '../../../worker/src/projection/agent-cache.ts';
import { lengthenLog, serveForTest, succeeded } from '../ops/support.ts';

const idsOf = (count: number) => Array.from({ length: count }, (_, seat) => `agent-${seat}`);

test('a backlog of more agents than one batch holds is projected whole', async () => {
  const muster = await serveForTest();
  const ids = idsOf(1100);
  const db = openDatabase(muster.databaseUrl);
  const registrations = ids.map((name) =>
    prepareServerEvent(name, { type: 'agent.registered', data: { name, supervisorId: muster.leadId, config: {} } }),
  );
  await appendEvents(db, 1, [registrations]).finally(() => db.destroy());
  await lengthenLog(muster.databaseUrl, ids, ids.length);
  await vi.waitFor(async () => expect((await muster.lead.status()).stale).toBeUndefined(), { timeout: 30_000 });
  expect(await muster.lead.status()).toMatchObject({ total: 1100, counts: { unknown: 0 } });
  succeeded(await muster.cli(['verify']));
});

test('a fleet that reports in turn keeps its place in a full cache, until it falls silent', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const cache = new AgentCache();
  for (const id of idsOf(20_000)) cache.offer(id, { replay: new AgentReplay() });
  expect([cache.get('agent-0') !== undefined, cache.get('agent-19999')]).toEqual([true, undefined]);

  const newer = { replay: new AgentReplay() };
  cache.offer('agent-0', newer);
  expect(cache.get('agent-0')).toBe(newer);
  vi.advanceTimersByTime(61_000);
  cache.offer('agent-19999', newer);
  expect(cache.get('agent-19999')).toBe(newer);
});
