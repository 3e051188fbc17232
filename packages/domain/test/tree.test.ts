import { describe, expect, test } from 'vitest';
import { treeCountsOf } from '../src/index.ts';
import { baseline, end, event, iso, MINUTE, START, start, TestAgent, tree, work } from './support/agent.ts';

const modified = (minutes: number, rest = {}) => ({ modifiedAt: iso(START + minutes * MINUTE), ...rest });

describe('with a baseline', () => {
  test('what appeared or changed is in progress, and the rest is leftover', () => {
    const agent = new TestAgent().send(start('r1'), baseline({ a: '1', b: '1' }), tree({ a: '1', b: '2', c: '1' }));
    expect(agent.classes).toEqual({ a: 'leftover', b: 'inProgress', c: 'inProgress' });
    expect([agent.file('b')?.inherited, agent.file('c')?.inherited]).toEqual([true, undefined]);
  });

  test("a run's files are leftover once it ends, and name it and its item in the next", () => {
    const agent = new TestAgent().send(start('r1'), baseline({}), work('#7'), tree({ a: '1', b: '1', c: '1' }), end());
    expect(treeCountsOf(agent.state)).toMatchObject({ leftover: 3, inProgress: 0 });
    expect(treeCountsOf(agent.send(start('r2')).state)).toMatchObject({ leftover: 3 });
    expect(agent.send(baseline({ a: '1', b: '1', c: '1' })).file('c')).toMatchObject({
      class: 'leftover',
      runId: 'r1',
      workKey: '#7',
    });
  });

  test('the next turn of a conversation keeps its files in progress', () => {
    const agent = new TestAgent().send(
      start('r1'),
      baseline({ old: '1' }),
      tree({ old: '1', a: '1' }),
      end(),
      start('r2', { continues: 'r1' }),
    );
    expect(agent.classes).toEqual({ old: 'leftover', a: 'inProgress' });
  });

  test('a file changed between runs is credited to nobody', () => {
    const agent = new TestAgent().send(
      start('r1'),
      baseline({}),
      tree({ a: '1' }),
      end(),
      start('r2'),
      baseline({ a: '2' }),
    );
    expect(agent.file('a')).toMatchObject({ class: 'leftover', runId: undefined });
  });

  test("an older run's snapshot that arrives late blames the open run for nothing", () => {
    const agent = new TestAgent().send(start('r1'), baseline({})).wait(5);
    agent.send(start('r2'), baseline({ a: '2' }), { ...tree({ a: '1', b: '1' }, { runId: 'r1' }), at: iso(START) });
    expect(agent.classes).toEqual({ a: 'leftover' });
  });

  test('a file that is put back as it was is leftover again, with its old history', () => {
    const agent = new TestAgent().send(start('r1'), baseline({}), tree({ a: '1' }), start('r2'), baseline({ a: '1' }));
    agent.wait(5).send(tree({}), tree({ a: '1' }));
    expect(agent.file('a')).toMatchObject({ class: 'leftover', runId: 'r1', dirtySince: START });
  });

  test('a file that was committed and edited again holds no earlier edits', () => {
    const agent = new TestAgent().send(
      start('r1'),
      baseline({ a: '1' }, { head: 'h1' }),
      tree({}, { head: 'h2' }),
      tree({ a: '2' }, { head: 'h2' }),
    );
    expect(agent.file('a')).toMatchObject({ class: 'inProgress', inherited: undefined });
  });

  test("a rename keeps the file's history", () => {
    const agent = new TestAgent().send(start('r1'), baseline({ a: modified(-60, { hash: '1' }) })).wait(5);
    agent.send(tree({ b: { status: 'renamed', from: 'a', hash: '1' } }));
    expect(agent.file('b')).toMatchObject({ class: 'leftover', dirtySince: START - 60 * MINUTE });
  });

  test('a deletion is a change, and an old deletion is none', () => {
    const gone = { status: 'deleted' };
    expect(
      new TestAgent().send(start('r1'), baseline({ a: gone, b: '1' }), tree({ a: gone, b: gone })).classes,
    ).toEqual({ a: 'leftover', b: 'inProgress' });
  });

  test('a file with no hash and no time gives no evidence', () => {
    expect(new TestAgent().send(start('r1'), baseline({ a: {} }), tree({ a: {} })).classes).toEqual({
      a: 'unattributed',
    });
  });

  test('a file that a cut baseline may have held is not claimed, and omitted files are unattributed', () => {
    const agent = new TestAgent().send(
      start('r1'),
      baseline({}, { filesOmitted: 5 }),
      tree({ a: '1' }, { filesOmitted: 4 }),
    );
    expect(treeCountsOf(agent.state)).toEqual({ inProgress: 0, leftover: 0, unattributed: 5, inherited: 0 });
  });

  test('an unchanged file stays leftover though the correction of its time shifts', () => {
    const agent = new TestAgent();
    agent.sendAt(iso(START - 120 * MINUTE), start('r1'), baseline({ a: modified(-150) }));
    agent.wait(1).sendAt(iso(START - 119 * MINUTE - 37), tree({ a: modified(-150) }));
    expect(agent.file('a')).toMatchObject({ class: 'leftover', lastChangedAt: START - 30 * MINUTE });
  });
});

describe('with no baseline', () => {
  test("a file's time against the run's start decides, and without one nothing does", () => {
    const agent = new TestAgent()
      .send(start('r1'))
      .wait(5)
      .send(tree({ before: modified(-1), after: modified(1), unknown: '1' }));
    expect(agent.classes).toEqual({ before: 'leftover', after: 'inProgress', unknown: 'unattributed' });
  });

  test('a snapshot from before the run shows what has not changed', () => {
    const agent = new TestAgent().send(tree({ a: '1', b: '1' }), start('r1'), tree({ a: '1', b: '2' }));
    expect(agent.classes).toEqual({ a: 'leftover', b: 'unattributed' });
  });
});

test('a failed probe is unknown, and the files keep their history through it', () => {
  const agent = new TestAgent().send(start('r1'), baseline({ a: '1' }), tree({}, { error: 'git timed out' }));
  expect(treeCountsOf(agent.state)).toBeUndefined();
  expect(agent.send(tree({ a: '1', b: '1' })).classes).toEqual({ a: 'leftover', b: 'inProgress' });
});

test('history belongs to a checkout', () => {
  const elsewhere = { repo: { name: 'shop', host: 'box', path: '/src/other' } };
  const agent = new TestAgent().send(start('r1'), baseline({}), tree({ a: '1' }), tree({ a: '1' }, elsewhere));
  expect(agent.classes).toEqual({ a: 'unattributed' });
  expect(agent.send(tree({ a: '1' })).classes).toEqual({ a: 'inProgress' });
});

test('dirtySince keeps the first time, and lastChangedAt follows the changes', () => {
  const agent = new TestAgent().send(tree({ a: modified(-10, { hash: '1' }), b: '1' })).wait(9);
  agent
    .send(tree({ a: modified(3, { hash: '2' }), b: '2' }))
    .wait(5)
    .send(event('run.resumed'), tree({ a: modified(3, { hash: '2' }), b: '2' }));
  expect(agent.file('a')).toMatchObject({ dirtySince: START - 10 * MINUTE, lastChangedAt: START + 3 * MINUTE });
  expect(agent.file('b')).toMatchObject({ dirtySince: START, lastChangedAt: START + 9 * MINUTE });
});
