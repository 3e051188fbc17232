import { beforeEach, expect, test } from 'vitest';
import { Reporter } from '../../src/reporter/reporter.ts';

let lastSent: unknown;
beforeEach(() => {
  lastSent = undefined;
});
const probe = (probedAt, ...paths) => ({
  probedAt,
  snapshot: { repo: { name: 'shop' }, files: paths.map((path) => ({ path, status: 'modified' })) },
  sent: { read: () => lastSent, write: (sent) => (lastSent = sent) },
});

function reporting(options = {}) {
  const said = [];
  const send = ({ type, data }) => said.push([type, data.runId, data.baseline && 'baseline'].filter(Boolean).join(' '));
  return { said, reporter: new Reporter({ send, now: () => 100, ...options }) };
}

test('a run has a baseline, a snapshot for each change and a last one, and what follows is not its own', () => {
  const { said, reporter } = reporting();
  reporter.sendTree(probe(1, 'a'));
  reporter.openRun({ runId: 'r1', objective: 'Fix it' });
  reporter.sendTree(probe(2, 'a'));
  reporter.sendTree(probe(3, 'a'));
  reporter.endRun({ outcome: 'completed' }, probe(4, 'a', 'b'));
  reporter.emit('agent.disconnected', {});
  expect(said).toEqual([
    'tree.observed',
    'run.started r1',
    'tree.observed r1 baseline',
    'tree.observed r1',
    'run.ended r1',
    'agent.disconnected',
  ]);
});

test('a run that continues another takes no baseline', () => {
  const { said, reporter } = reporting();
  reporter.openRun({ runId: 'r2', objective: 'Go on', continues: 'r1' });
  reporter.sendTree(probe(1, 'a'));
  expect(said).toEqual(['run.started r2', 'tree.observed r2']);
});

test('ending another run leaves the open one open', () => {
  const { said, reporter } = reporting({ runId: 'r2' });
  reporter.endRun({ runId: 'r1', outcome: 'cancelled' }, undefined);
  reporter.emit('run.progressed', {});
  expect(said).toEqual(['run.ended r1', 'run.progressed r2']);
});

test.each([
  ['a newer one has overtaken is dropped', 50, false],
  ['only seems older, because the clock was set back, is sent', 500, true],
])('a snapshot that %s', (_, otherAt, sent) => {
  const memory = {};
  reporting({ memory }).reporter.sendTree(probe(otherAt, 'a'));
  expect(reporting({ memory }).reporter.sendTree(probe(40, 'b'))).toBe(sent);
});
