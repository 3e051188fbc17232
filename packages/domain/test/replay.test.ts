import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AgentReplay, FactNotLoaded, judge, NO_PRESENCE, treeCountsOf, tryDecode, vitalsOf } from '../src/index.ts';
import { end, START, start, TestAgent, work } from './support/agent.ts';
import { anyHistory, SEED } from './support/histories.ts';

const stored = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

test('any batching, with only the facts that it asks for, gives the same state and facts', () => {
  fc.assert(
    fc.property(anyHistory, fc.integer({ min: 1, max: 9 }), (history, size) => {
      const whole = new TestAgent({ mergeAuthority: 'pr' }).send(...history);
      const facts = new Map();
      let replay = new AgentReplay();
      for (let from = 0; from < whole.log.length; from += size) {
        const events = whole.log.slice(from, from + size).map(tryDecode);
        replay = new AgentReplay(stored(replay.state));
        for (const key of replay.missingKeys(events)) replay.facts.set(key, facts.get(key) ?? null);
        for (let index = 0; index < events.length; ) {
          try {
            replay.apply(events[index]);
            index++;
          } catch (error) {
            if (!(error instanceof FactNotLoaded)) throw error;
            replay.facts.set(error.key, facts.get(error.key) ?? null);
          }
        }
        for (const key of replay.changedKeys) facts.set(key, stored(replay.facts.get(key)));
      }
      expect(stored(replay.state)).toEqual(stored(whole.state));
      expect(Object.fromEntries(facts)).toEqual(stored(Object.fromEntries(whole.replay.facts)));
    }),
    { seed: SEED, numRuns: 250 },
  );
});

test('reading a fact that was not loaded throws, and changes nothing', () => {
  const { state, log } = new TestAgent().send(start('r1'), end(), start('r1'));
  const replay = new AgentReplay(state);
  expect(() => replay.apply(tryDecode(log[3]))).toThrow(new FactNotLoaded('run:r1'));
  expect(replay.state).toBe(state);
});

test('buckets count every item once, and the classes count every dirty file once', () => {
  fc.assert(
    fc.property(anyHistory, (history) => {
      const { state, replay } = new TestAgent().send(...history);
      const statuses = [...replay.facts]
        .filter(([key, item]) => item && key.startsWith('work:'))
        .map(([, item]) => (item as { status: string }).status);
      expect(state.work.count).toBe(statuses.length);
      for (const [status, count] of Object.entries(state.work.buckets))
        expect(count).toBe(statuses.filter((each) => each === status).length);
      expect(state.work.buckets.running ?? 0).toBe(state.work.current ? 1 : 0);
      const counts = treeCountsOf(state);
      const snapshot = state.repo?.snapshot;
      if (counts && snapshot)
        expect(counts.inProgress + counts.leftover + counts.unattributed).toBe(
          snapshot.files.length + snapshot.filesOmitted,
        );
      if (state.core.open) expect(state.runs.recent[0]?.runId).toBe(state.core.open.runId);
    }),
    { seed: SEED, numRuns: 150 },
  );
});

test.each([
  ['an unknown type', 'run.exploded', '{}'],
  ['data of another shape', 'tree.observed', '{"repo":{"name":"shop"},"files":5}'],
  ['a time that is none', 'run.paused', '{"reason":"other","until":"soon"}'],
])('%s degrades the agent and changes nothing else', (_name, type, data) => {
  const { replay } = new TestAgent().send(start('r1'), work('#1'));
  const state = structuredClone(replay.state);
  const failure = replay.apply(
    tryDecode({ position: 9, instanceId: 'shop', type, version: 1, at: START, recordedAt: START, data }),
  );
  expect(failure).toMatchObject({ position: 9, instanceId: 'shop' });
  expect(replay.state).toEqual({ ...state, core: { ...state.core, changedAt: 9, degradedAt: 9 } });
  expect(judge(vitalsOf(replay.state), NO_PRESENCE, START)).toMatchObject({ activity: 'unknown', reason: 'degraded' });
});
