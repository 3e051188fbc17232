import { ACTIVITIES } from '@muster/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEED } from '../../domain/test/support/histories.ts';
import {
  FIELDS,
  FLAGS,
  LADDER,
  type StatusEntry,
  type StatusReply,
  sum,
  withCursorFilter,
  writeList,
} from '../src/index.ts';
import { anyBudget, anyTeam, checked, namesIn, type TestTeam } from './support/team.ts';

const anyQuery = fc.record(
  {
    activity: fc.subarray([...ACTIVITIES], { minLength: 1 }),
    has: fc.constantFrom(...FLAGS),
    detail: fc.constantFrom(...LADDER),
    limit: fc.integer({ min: 1, max: 6 }),
    fields: fc.subarray([...FIELDS]),
  },
  { requiredKeys: [] },
);

function expectCountedList(
  list: unknown[] | undefined,
  omitted: number | undefined,
  total: number | undefined,
  limit = Infinity,
) {
  if (!list) return expect(omitted).toBeUndefined();
  expect(list.length).toBeGreaterThan(0);
  expect(list.length).toBeLessThanOrEqual(limit);
  return expect(list.length + (omitted ?? 0)).toBe(total);
}

function expectHonestEntry(team: TestTeam, entry: StatusEntry, limit?: number) {
  if (entry.detail === 'name') return;
  const { state } = team.seat(entry.instanceId).agent;
  expect([entry.runsCount, entry.workCount, entry.actsCount]).toEqual([
    state.runs.count,
    state.work.count,
    state.acts.count,
  ]);
  expect(entry.workItem?.key).toBe(state.work.current?.key);
  expectCountedList(entry.runs, entry.runsOmitted, entry.runsCount, limit);
  expectCountedList(entry.work, entry.workOmitted, entry.workCount, limit);
  expectCountedList(entry.acts, entry.actsOmitted, entry.actsCount, limit);
  expectCountedList(entry.repo?.files, entry.repo?.filesOmitted, entry.repo?.dirtyFiles, limit);
  if (entry.irreversibleActs && entry.acts)
    expect(entry.acts.some((act) => act.irreversible && act.ok !== false)).toBe(true);
}

test('any team, budget and query: within the budget, exact totals, every omission counted, no list empty', () => {
  fc.assert(
    fc.property(anyTeam, anyBudget, fc.oneof(fc.constant({}), anyQuery), (team, budget, query) => {
      const reply = team.status({ ...query, budget });
      const { coverage, subordinates } = reply;
      expect(Object.keys(reply).slice(0, 5)).toEqual(['asOf', 'total', 'counts', 'roster', 'coverage']);
      expect([reply.total, sum(Object.values(reply.counts))]).toEqual([team.members.length, team.members.length]);
      expect(reply.flagged.irreversibleActs).toBe(team.members.filter(({ pulse }) => pulse?.irreversibleActs).length);
      expect(namesIn(reply).length + (reply.rosterOmitted ?? 0)).toBe(coverage.matched ?? reply.total);
      expect([coverage.detailFor, reply.nextCursor === undefined]).toEqual([
        subordinates.length,
        subordinates.length === coverage.of,
      ]);
      if (coverage.matched) expect(subordinates.length).toBeGreaterThan(0);
      if (coverage.matched === undefined && reply.rosterOmitted) expect(subordinates).toEqual([]);
      if (coverage.matched === undefined && reply.total > 0) expect(namesIn(reply).length).toBeGreaterThan(0);
      for (const entry of subordinates) expectHonestEntry(team, entry, 'limit' in query ? query.limit : undefined);
    }),
    { seed: SEED, numRuns: 400 },
  );
});

test('any one agent gets an entry, and a richer rung only adds fields', () => {
  fc.assert(
    fc.property(anyTeam, fc.nat(), anyBudget, (team, pick, budget) => {
      const instanceId = team.members[pick % team.members.length]?.instanceId;
      fc.pre(instanceId !== undefined);
      const entries = LADDER.map(
        (detail) => team.status({ instanceId, detail, budget }).subordinates[0] as StatusEntry,
      );
      for (const [index, entry] of entries.entries()) {
        expect(entry.instanceId).toBe(instanceId);
        const kept = (fields: object) => Object.keys(fields).filter((key) => !key.endsWith('Omitted'));
        expect(Object.keys(entries[index + 1] ?? entry)).toEqual(expect.arrayContaining(kept(entry)));
        expect(Object.keys((entries[index + 1] ?? entry).repo ?? {})).toEqual(
          expect.arrayContaining(kept(entry.repo ?? {})),
        );
      }
    }),
    { seed: SEED, numRuns: 100 },
  );
});

test('the cursor reaches every agent, though activities change between pages', () => {
  fc.assert(
    fc.property(anyTeam, fc.integer({ min: 9000, max: 24_000 }), (team, budget) => {
      const seen = new Set<string>();
      let cursor: string | undefined;
      let pages = 0;
      do {
        const page = team.status({ cursor, budget });
        for (const { instanceId } of page.subordinates) seen.add(instanceId);
        cursor = page.nextCursor;
        for (const [index, { pulse }] of team.members.entries()) if (pulse) pulse.degraded = (index + pages) % 3 === 0;
        expect(++pages).toBeLessThan(team.members.length + 50);
      } while (cursor);
      expect(seen.size).toBe(team.members.length);
    }),
    { seed: SEED, numRuns: 40 },
  );
});

test('lines keep the budget too, and each starts with its name', () => {
  fc.assert(
    fc.property(anyTeam, anyBudget, (team, budget) => {
      const { subordinates, coverage, nextCursor } = team.status({ detail: 'line', budget });
      const { team: inOrder, label } = team.view;
      expect([coverage.detailFor, nextCursor === undefined]).toEqual([
        subordinates.length,
        subordinates.length === inOrder.length,
      ]);
      expect(subordinates.map((line) => String(line).split(' | ')[0])).toEqual(
        inOrder.slice(0, subordinates.length).map((member) => label(member).replaceAll('|', '¦')),
      );
    }),
    { seed: SEED, numRuns: 100 },
  );
});

test('list_subordinates names everyone over its pages, each within the budget', () => {
  fc.assert(
    fc.property(anyTeam, anyBudget, (team, budget) => {
      const seen = new Set<string>();
      let cursor: string | undefined;
      do {
        const page = checked<StatusReply>(writeList(team.view, withCursorFilter({ cursor }), budget), budget);
        expect(namesIn(page).length + (page.rosterOmitted ?? 0)).toBe(team.members.length);
        if (page.nextCursor) expect(namesIn(page).length).toBeGreaterThan(0);
        for (const name of namesIn(page)) seen.add(name);
        cursor = page.nextCursor;
      } while (cursor);
      expect(seen.size).toBe(team.members.length);
    }),
    { seed: SEED, numRuns: 100 },
  );
});
