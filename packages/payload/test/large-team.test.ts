import { ACTIVITIES } from '@muster/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { act, event, start, TestAgent, work } from '../../domain/test/support/agent.ts';
import { SEED } from '../../domain/test/support/histories.ts';
import { bytesOf, FLAGS } from '../src/index.ts';
import { anyBudget, anyTeam, busyAgent, namesIn, teamOf } from './support/team.ts';

const busy = Array.from({ length: 150 }, (_, index) => busyAgent(1000 + index, undefined, index % 50 === 7));
const asking = () => new TestAgent().send(start('r1'), event('run.paused', { reason: 'question', question: 'Which?' }));
const onItem = (key: string) => new TestAgent().send(start('r1'), work(key));
const numbersOf = (names: string[]) => names.map((name) => Number(name.slice(6, 10)));

test('150 busy agents each show their issue and tree by default, and only the flagged have an entry', () => {
  const { subordinates, lines = [], linesOmitted, flaggedAgents } = teamOf(busy).status();
  expect(numbersOf(subordinates.map(({ name }) => name))).toEqual([7, 57, 107]);
  expect([numbersOf(flaggedAgents?.violations ?? []), linesOmitted]).toEqual([[7, 57, 107], undefined]);
  expect(lines).toHaveLength(147);
  for (const line of lines)
    expect(line).toMatch(` | working | #${1000 + Number(numbersOf([line]))} | 1 inProgress, 1 leftover`);
});

test('60 busy agents take at most 12,000 bytes, with their titles', () => {
  const { content, lines, subordinates } = teamOf(busy.slice(0, 60)).status();
  expect(bytesOf(content)).toBeLessThanOrEqual(12_000);
  expect([subordinates.length, lines?.length]).toEqual([2, 58]);
  expect(lines?.[0]).toContain('#1000 rework the checkout');
});

test('those that need input get an entry, while acts that most of the team share earn none', () => {
  const { subordinates, flaggedAgents } = teamOf([...Array(60).fill(busy[7]), asking(), asking()]).status();
  expect(subordinates.map(({ question }) => question)).toEqual(['Which?', 'Which?']);
  expect(flaggedAgents?.irreversibleActs).toHaveLength(50);
});

test('a question that 283 agents ask does not hide the 17 that broke their authority', () => {
  const offender = new TestAgent({ mergeAuthority: 'pr' }).send(start('r1'), act('pr.merge'));
  const reply = teamOf([...Array(283).fill(asking()), ...Array(17).fill(offender)]).status();
  expect(numbersOf(reply.flaggedAgents?.violations ?? [])).toEqual(
    Array.from({ length: 17 }, (_, index) => 283 + index),
  );
});

test('workItem finds exactly that item, however it is typed', () => {
  const team = teamOf([...['#12', '#120', '#112', 'ENG-12', 'acme/docs#12', '12'].map(onItem), asking()]);
  const found = (workItem: string) => numbersOf(team.status({ workItem }).subordinates.map(({ name }) => name));
  expect(['#12', '12', 'eng-12', 'acme/docs#12'].map(found)).toEqual([[0, 5], [0, 5], [3], [4]]);
  expect(team.status({ workItem: '#1' })).toMatchObject({
    total: 7,
    coverage: { note: 'None of the 7 is on "#1" now.' },
  });
});

test('workItem tells repositories apart where it names one', () => {
  const team = teamOf(
    ['acme/shop', 'acme/docs'].map((repo) => new TestAgent().send(start('r1'), work('#12', { repo }))),
  );
  const found = (workItem: string) => numbersOf(team.status({ workItem }).subordinates.map(({ name }) => name));
  expect(['#12', 'Acme/shop#12', 'docs#12', 'other/docs#12'].map(found)).toEqual([[0, 1], [0], [1], []]);
});

test('the cursor alone keeps to the work item', () => {
  const key = '🧾'.repeat(100);
  const team = teamOf(
    Array(20)
      .fill([onItem(key), onItem('#2')])
      .flat(),
  );
  const keys: unknown[] = [];
  for (let page = team.status({ workItem: key, budget: 6000 }); ; ) {
    keys.push(...page.subordinates.map(({ workItem }) => workItem?.key));
    if (!page.nextCursor) break;
    page = team.status({ cursor: page.nextCursor, budget: 6000 });
    expect([page.lines, page.flaggedAgents]).toEqual([undefined, undefined]);
  }
  expect(keys).toEqual(Array(20).fill(key));
});

test('any team and budget: each agent has an entry, a line or a count, and the room is given in order', () => {
  const anyFilter = fc.oneof(
    fc.constant({}),
    fc.record({ has: fc.constantFrom(...FLAGS) }),
    fc.record({ activity: fc.subarray([...ACTIVITIES], { minLength: 1 }) }),
  );
  fc.assert(
    fc.property(anyTeam, anyBudget, anyFilter, (team, budget, filter) => {
      const reply = team.status({ ...filter, budget });
      const { subordinates, lines = [], linesOmitted = 0, flagged, flaggedAgents, coverage } = reply;
      expect(subordinates.length + lines.length + linesOmitted).toBe(coverage.of);
      expect(reply.lines === undefined).toBe(subordinates.length === coverage.of);
      expect(reply.legend.includes('Each of lines')).toBe(lines.length > 0);
      if (linesOmitted > 0) expect(subordinates.length).toBeLessThanOrEqual(1);
      if (lines.length > 0) expect(subordinates.length).toBeGreaterThan(0);
      for (const { activity, violations, irreversibleActs } of lines.length > 0 ? subordinates.slice(1) : [])
        expect(['needs_input', 'stalled'].includes(activity) || Boolean(violations || irreversibleActs)).toBe(true);
      if (coverage.matched !== undefined) return;

      const { team: inOrder, label } = team.view;
      expect(lines.map((line) => line.split(' | ')[0])).toEqual(
        inOrder
          .slice(subordinates.length, subordinates.length + lines.length)
          .map((member) => label(member).replaceAll('|', '¦')),
      );
      if (subordinates.length > 0) expect(namesIn(reply)).toHaveLength(reply.total);
      for (const flag of ['irreversibleActs', 'violations'] as const) {
        const names = flaggedAgents?.[flag] ?? [];
        expect(names).toEqual(
          inOrder
            .filter(({ pulse }) => pulse?.[flag])
            .slice(0, names.length)
            .map(label),
        );
        if (lines.length > 0 || subordinates.length > 1) expect(names).toHaveLength(Math.min(50, flagged[flag]));
      }
    }),
    { seed: SEED, numRuns: 200 },
  );
});
