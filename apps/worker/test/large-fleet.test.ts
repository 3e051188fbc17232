import { appendEvents } from '@muster/db';
import { INITIAL_STATE, prepareServerEvent } from '@muster/domain';
import { renderAgent } from '@muster/payload';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lengthenLog, musterForTest } from '../../../testing/index.ts';
import { AgentCache } from '../src/projection/agent-cache.ts';

const idsOf = (count: number) => Array.from({ length: count }, (_, seat) => `agent-${seat}`);

test('a backlog of more agents than one batch holds is projected whole', async () => {
  const muster = await musterForTest();
  const ids = idsOf(1100);
  const registrations = ids.map((name) =>
    prepareServerEvent(name, { type: 'agent.registered', data: { name, supervisorId: muster.leadId, config: {} } }),
  );
  await appendEvents(muster.db, muster.id, [registrations]);
  await lengthenLog(muster.databaseUrl, ids, ids.length);
  await muster.projected();
  expect(await muster.lead.status()).toMatchObject({ total: 1100, counts: { unknown: 0 } });
  await muster.verify();
});

test('a fleet that reports in turn keeps its place in a full cache, until it falls silent', () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const cache = new AgentCache();
  const stored = renderAgent(INITIAL_STATE);
  for (const id of idsOf(20_000)) cache.offer(id, { stored, facts: [] });
  expect([cache.get('agent-0') !== undefined, cache.get('agent-19999')]).toEqual([true, undefined]);

  const newer = { stored, facts: [] };
  cache.offer('agent-0', newer);
  expect(cache.get('agent-0')).toBe(newer);
  vi.advanceTimersByTime(61_000);
  cache.offer('agent-19999', newer);
  expect(cache.get('agent-19999')).toBe(newer);
});
