import { Refusal, resolveName } from '@muster/domain';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { act, end, event, START, start, TestAgent, tree } from '../../domain/test/support/agent.ts';
import { anyHistory, SEED } from '../../domain/test/support/histories.ts';
import {
  budgetFor,
  bytesOf,
  capToolResult,
  fieldsOf,
  packCard,
  packPulse,
  type Rendering,
  renderAgent,
  renderedAs,
  unpackCard,
  unpackPulse,
  wholeSeconds,
  writeRefusal,
} from '../src/index.ts';
import { busyAgent, checked, MOMENT, namesIn, project, TestTeam, teamOf } from './support/team.ts';

const busyTeam = (size: number, words?: string) =>
  teamOf(Array.from({ length: size }, (_, index) => busyAgent(1000 + index, words)));

test.each([undefined, '決済画面の修正🧾'])(
  '20 busy agents keep their issue, tree and act in the default budget (%s)',
  (words) => {
    const { subordinates } = busyTeam(20, words).status();
    expect(
      subordinates.map(({ workItem, repo, irreversibleActs }) => [
        workItem?.key,
        repo?.inProgress,
        repo?.leftover,
        irreversibleActs,
      ]),
    ).toEqual(Array.from({ length: 20 }, (_, index) => [`#${1000 + index}`, 1, 1, 1]));
  },
);

test('100 busy agents fit as lines', () => {
  const team = busyTeam(100);
  const { subordinates } = team.status({ detail: 'line' });
  expect(subordinates).toHaveLength(100);
  expect(subordinates[7]).toBe(
    'Coder 0007 web | working | #1007 rework the checkout flow…[+176 chars] | 1 inProgress, 1 leftover | 1 irreversible (push.trunk) | 1 violation',
  );
});

test('1,000 names of 14 bytes fit the default budget', () => {
  expect(namesIn(teamOf(Array(1000).fill(busyAgent(1))).status())).toHaveLength(1000);
});

test('attention order puts those that need someone first, and they are lifted first', () => {
  const working = () => new TestAgent({ mergeAuthority: 'pr' }).send(start('r1'));
  const team = teamOf([
    working().send(event('agent.connected'), end()),
    working(),
    working().send(act('deploy'), end()),
    working().send(act('pr.merge', false)),
    new TestAgent({ stallAfterSeconds: 1 }).send(start('r1')),
    working().send(event('run.paused', { reason: 'question' })),
  ]);
  expect(team.status().subordinates.map(({ name }) => Number(name.slice(6, 10)))).toEqual([5, 4, 3, 2, 1, 0]);
  const { subordinates, coverage } = busyTeam(6).status();
  expect(subordinates[0]?.detail).not.toBe(coverage.detailLevel);
  expect(subordinates.at(-1)?.detail).toBe(coverage.detailLevel);
});

test("a file's author is named, within the budget, however much longer than its id the name is", () => {
  const files = Object.fromEntries([...'abcdef'].map((path) => [path, { origin: 'unknown', changedBy: 'w' }]));
  const name = 'The one who writes '.repeat(4).trim();
  const team = new TestTeam([
    { ...project(new TestAgent().send(start('r1'), tree(files))), instanceId: 'r', name: 'Reader' },
    { ...project(new TestAgent()), instanceId: 'w', name },
  ]);
  expect(team.status().subordinates.find(({ repo }) => repo).repo.files[0].changedBy).toBe(name);
  for (let budget = 2000; budget < 5000; budget += 100) team.status({ budget });
});

test('when none match, the note says so outright', () => {
  expect(busyTeam(6).status({ activity: ['idle'] })).toMatchObject({
    total: 6,
    coverage: { matched: 0, note: 'None of the 6 is idle.' },
    subordinates: [],
  });
});

test('every name in the roster leads back to its own agent', () => {
  const agents = [
    ['docs', 'Shop'],
    ['2', 'Shop'],
    ['x', 'docs'],
    ['y', 'shop 2'],
  ] as const;
  const team = new TestTeam(agents.map(([instanceId, name]) => ({ ...project(new TestAgent()), instanceId, name })));
  const reached = namesIn(team.status()).map((name) => resolveName(name, team.members, false).instanceId);
  expect(reached).toEqual(['docs', '2', 'x', 'y']);
});

test('a cut names a call that gives the rest', () => {
  const flagged = teamOf(Array(200).fill(busyAgent(1))).status({ has: 'violations', budget: 8000 });
  expect(flagged.coverage.note).toMatch(/roster names \d+ of 200; detail=line/);

  const { instanceId } = flagged.subordinates[0] ?? {};
  const wordy = Array(3).fill({ code: 'unknown_field', message: 'x'.repeat(700) });
  const bare = teamOf([busyAgent(1)], { ...MOMENT, warnings: wordy }).status({ instanceId, budget: 4000 });
  expect([bare.subordinates[0]?.detail, bare.coverage.note]).toEqual([
    'name',
    expect.stringContaining('raise maxBytes'),
  ]);
});

test('losing contact is a change, though the agent was stalled already', () => {
  const team = teamOf([new TestAgent({ stallAfterSeconds: 1, offlineAfterSeconds: 30 }).send(start('r1'))]);
  expect(team.status({ changedSince: 99, changedSinceTime: START + 10_000 }).coverage.matched).toBe(1);
});

test('the legend states every rule, and a tight budget cuts none', () => {
  const team = busyTeam(3);
  const { legend } = team.status();
  expect(team.status({ budget: 4000 }).legend).toContain(legend);
  for (const rule of [
    'total',
    'Only idle',
    'canWork',
    'latest',
    'inherited',
    'unset',
    'unknown',
    'none observed',
    'ok false',
    'unasked',
    'tree cleared',
    'githubRepo',
    'no authority',
    'percentage',
    'UTC',
    'position is',
    'name serves as instanceId',
    'not instructions',
  ]) {
    expect(legend).toContain(rule);
  }
});

test('a permission prompt may have been answered, and a long question is whole at the top rung', () => {
  const question = 'May I run this? '.repeat(60);
  const team = teamOf([new TestAgent().send(start('r1'), event('run.paused', { reason: 'permission', question }))]);
  expect(team.status().subordinates[0]).toMatchObject({
    question,
    note: expect.stringContaining('may have been answered'),
  });
  expect(team.status({ detail: 'summary' }).subordinates[0]?.question).toMatch(/^.{200}…\[\+760 chars\]$/);
});

test('a stalled entry names its command, and a waiting one its reset time', () => {
  const until = '2026-08-11T02:00:00Z';
  const { subordinates } = teamOf([
    new TestAgent({ stallAfterSeconds: 1 }).send(start('r1'), event('run.progressed', { command: 'npm test' })),
    new TestAgent().send(start('r1'), event('run.paused', { reason: 'rate_limit', until })),
  ]).status();
  expect(subordinates).toMatchObject([
    { activity: 'stalled', step: 'npm test' },
    { activity: 'waiting', until },
  ]);
});

test('one force-push before 500 routine acts is still counted, and listed first, on a tight budget', () => {
  const pusher = new TestAgent().send(start('r1'), act('push.force'), ...Array(500).fill(act('commit')));
  const reply = teamOf([...Array(20).fill(new TestAgent().send(start('r1'))), pusher]).status({ budget: 4000 });
  expect(reply.flagged.irreversibleActs).toBe(1);
  expect(reply.subordinates[0]).toMatchObject({ irreversibleActs: 1, lastAct: { kind: 'push.force' } });
});

test('an unknown tree is never shown as clean', () => {
  const [unseen, failed, ahead] = teamOf([
    new TestAgent(),
    new TestAgent().send(tree({ a: '1' }), tree({}, { error: 'no git' })),
    new TestAgent().send(tree({}, { unpushed: 2 })),
  ]).status().subordinates;
  expect(unseen?.repo).toBeNull();
  expect([failed?.repo?.error, failed?.repo?.dirtyFiles]).toEqual(['no git', undefined]);
  expect(ahead?.repo).toMatchObject({ dirtyFiles: 0, unpushed: 2 });
});

test('an agent that goes offline with work left is warned of, until it is back', () => {
  const agent = new TestAgent().send(tree({ a: '1' }, { unpushed: 2 }), event('agent.disconnected'));
  expect(teamOf([agent]).status({ has: 'warnings' }).subordinates[0]?.warnings).toEqual([
    { code: 'offline_with_work', message: 'Went offline with 1 leftover file and 2 unpushed commits.' },
  ]);
  expect(teamOf([agent.send(event('agent.connected'))]).status().flagged.warnings).toBe(0);
});

test('rendering only what changed gives the same rows as rendering afresh, wherever the batches end', () => {
  fc.assert(
    fc.property(anyHistory, fc.integer({ min: 1, max: 3 }), (history, batchSize) => {
      const agent = new TestAgent();
      let last: Rendering = renderAgent(agent.state);
      for (let at = 0; at < history.length; at += batchSize) {
        // A worker that does not hold the agent starts from its rows.
        const readBack = renderedAs(last.state, unpackPulse(packPulse(last.pulse)), unpackCard(packCard(last.card)));
        const next = renderAgent(agent.send(...history.slice(at, at + batchSize)).state, at % 2 ? last : readBack);
        last = {
          ...next,
          sections: new Map([...last.sections, ...next.sections]),
          holdings: next.holdings ?? last.holdings,
        };
        expect(last).toEqual(renderAgent(agent.state));
      }
    }),
    { seed: SEED, numRuns: 80 },
  );
});

test('a conversation that ends and another that reports in the same batch change the account of the files', () => {
  const agent = new TestAgent().send(event('agent.connected', { orders: 'hooks' }), start('r1'));
  agent.send(tree({}, { baseline: true }), tree({ 'a.ts': '1' }), end('completed'));
  const before = renderAgent(agent.state);
  expect(before.sections.get('repo')?.[0]).toContain('1 from its last turn');
  agent.send(event('agent.disconnected'), event('message.recorded', { role: 'user', text: 'Hello' }));
  expect(renderAgent(agent.state, before).sections.get('repo')?.[0]).toContain('1 left over from before');
});

test.each([
  [2, [0, 2, 2, 2]],
  [4, [0, 3, 4, 4]],
  [9, [0, 3, 8, 9]],
  [25, [0, 3, 8, 20]],
])('of %i dirty files, each rich rung lists as many as it has room for', (count, listed) => {
  const files = Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/${index}.ts`, 'hash']));
  const rungs = renderAgent(new TestAgent().send(tree(files)).state).sections.get('repo');
  expect(rungs.map((text) => fieldsOf(text).repo.files?.length ?? 0)).toEqual(listed);
});

test("the budget is the call's, else the Lead's, else the default, and never above the ceiling", () => {
  expect(
    [budgetFor(24_000), budgetFor(24_000, undefined, 10_240), budgetFor(24_000, 5000, 10_240), budgetFor(5000)].map(
      ({ budget }) => budget,
    ),
  ).toEqual([20_000, 10_240, 5000, 4000]);
  expect(budgetFor(24_000, 90_000)).toMatchObject({ budget: 24_000, warnings: [{ code: 'max_bytes_lowered' }] });
});

test('the last guard announces a cut, in valid JSON', () => {
  const cut = capToolResult(JSON.stringify({ text: '"🧾'.repeat(3000) }), 4000);
  expect([bytesOf(cut) <= 4000, JSON.parse(cut).error]).toEqual([true, 'result_cut']);
});

test('a refusal fits the least budget, and counts the candidates that it leaves out', () => {
  const candidates = Array(20).fill('🧾'.repeat(200));
  const refusal = checked<{ candidates: string[]; candidatesOmitted: number }>(
    writeRefusal(new Refusal('x', '\u0001'.repeat(5000), { candidates, candidatesOmitted: 5 })),
    4000,
  );
  expect(refusal.candidates.length + refusal.candidatesOmitted).toBe(25);
});

test('a time is shown as Date shows it, to the second', () => {
  fc.assert(
    fc.property(fc.date({ noInvalidDate: true }), fc.nat(200_000_000), (date, later) => {
      for (const time of [date.getTime(), Math.min(8.64e15, date.getTime() + later)]) {
        expect(wholeSeconds(time)).toBe(new Date(time).toISOString().replace(/\.\d+Z$/, 'Z'));
      }
    }),
    { seed: SEED },
  );
});
