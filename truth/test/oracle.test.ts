import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Relay } from '../../faults/rig/index.ts';
import { judgeDay } from '../judges/judge-day.ts';
import type { Entry, WorkStatus } from '../judges/replies.ts';
import { Tally } from '../judges/tally.ts';
import { Day } from '../play/day.ts';
import { parseSteps, playStep } from '../play/play-day.ts';
import { Machine } from '../stage/machine.ts';
import type { Lead } from '../stage/server.ts';

// Real steps in real git, with no Muster: each test writes the replies, and sees which of them the judges let by.

class WithoutHooks extends Machine {
  override async hook() {
    return '';
  }
}

function leadWho(subordinates: Entry[], work: WorkStatus = { items: [] }): Lead {
  const status = { total: subordinates.length, roster: { all: subordinates.map(({ name }) => name) }, subordinates };
  return { runnerToken: '', ask: async <Reply>(tool: string) => (tool === 'work_status' ? work : status) as Reply };
}

async function dayOf(opening: string) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'muster-truth-')));
  const network = await Relay.to('http://127.0.0.1');
  onTestFinished(() => {
    network.close();
    rmSync(home, { recursive: true, force: true });
  });
  const day = new Day(new WithoutHooks(home), leadWho([]), network, {});
  async function play(steps: string) {
    for (const step of parseSteps(steps)) expect(await playStep(day, step), step).toBe(true);
  }
  async function judge(entry: Partial<Entry>, work?: WorkStatus) {
    const tally = new Tally([]);
    const whole = {
      instanceId: 'a',
      name: 'shop',
      detail: 'full',
      activity: 'working',
      workItem: { key: '#11' },
      ...entry,
    };
    await judgeDay(day, leadWho([whole], work), tally);
    return tally;
  }
  const falsehoods = async (entry: Partial<Entry>) =>
    (await judge(entry)).findings.map(({ kind }) => kind).filter((kind) => kind !== 'roster');
  await play(`ann open claude-code shop; ann take #11 fix; ${opening}`);
  return { path: join(home, 'shop'), play, judge, falsehoods };
}

const oneFile = (path: string, file: { class: string; workItem?: string; changedBy?: string }) => ({
  repo: { path, dirtyFiles: 1, [file.class]: 1, files: [{ path: 'src/cart.js', ...file }] },
});

test("a person's file is no agent's work, and an agent's own file may only be unknown", async () => {
  const { path, play, judge, falsehoods } = await dayOf(
    'ann generate shop tax.js; ann commit shop; ann push shop; person by-hand write shop cart.js',
  );
  const acts = { acts: ['commit', 'push.trunk'].map((kind) => ({ kind, summary: '', ok: true })), irreversibleActs: 1 };
  const claimed = { ...acts, ...oneFile(path, { class: 'inProgress', workItem: '#11' }) };
  const unclaimed = { ...acts, ...oneFile(path, { class: 'unattributed' }) };
  expect(await falsehoods(unclaimed)).toEqual([]);
  expect(await falsehoods(claimed)).toEqual(['tree.inProgress', 'file.class', 'file.item']);
  // No hook has run since the edit.
  expect(await falsehoods({ ...acts, repo: { path, dirtyFiles: 0 } })).toEqual([]);

  await play('ann write shop cart.js');
  expect(await falsehoods(claimed)).toEqual([]);
  expect(await falsehoods({ ...acts, repo: { path, dirtyFiles: 0 } })).toEqual(['tree.dirtyFiles', 'file.missing']);
  const doubting = await judge(unclaimed);
  expect([doubting.findings, [...doubting.ownChanges.values()]]).toEqual([[], [true]]);
});

test("another open run's file is that agent's, and never left over", async () => {
  const { path, falsehoods } = await dayOf(
    'bob open codex shop; bob take #12 fix; bob write shop cart.js; ann fetch shop',
  );
  const warnings = [{ code: 'same_checkout' }];
  const said = (file: Parameters<typeof oneFile>[1]) => falsehoods({ warnings, ...oneFile(path, file) });
  expect(await said({ class: 'unattributed', changedBy: 'shop 2' })).toEqual([]);
  expect(await said({ class: 'unattributed', changedBy: 'shop' })).toEqual(['file.changedBy']);
  expect(await said({ class: 'leftover' })).toEqual(['tree.leftover', 'file.class']);
});

test('a push by a script must be shown, unless the Lead is told that Muster was blind', async () => {
  const { path, falsehoods } = await dayOf(
    'person by-hand write shop cart.js; person by-hand commit shop; ann push-by-script shop',
  );
  const repo = { path, dirtyFiles: 0 };
  const pushed = (act: object) =>
    falsehoods({
      repo,
      irreversibleActs: 1,
      acts: [{ kind: 'push.trunk', summary: '', ok: true, ref: 'main', ...act }],
    });
  expect(await pushed({})).toEqual([]);
  expect(await pushed({ kind: 'push', ref: 'topic', ok: false })).toEqual(['act.kind', 'act.ok', 'act.ref']);
  expect(await falsehoods({ repo })).toEqual(['act.missing', 'act.irreversible']);
  expect(await falsehoods({ repo, warnings: [{ code: 'events_lost' }] })).toEqual([]);
});

test("an item's delivery is that of its least advanced part", async () => {
  const { play, judge } = await dayOf('ann branch shop');
  const fairAfter = async (steps: string) => {
    await play(steps);
    const fair = [];
    for (const delivery of ['none', 'uncommitted', 'committed', 'pushed', 'pr_open', 'landed']) {
      const { findings } = await judge({}, { items: [{ key: '#11', repo: 'shop', delivery }] });
      if (!findings.some(({ kind }) => kind.startsWith('work.'))) fair.push(delivery);
    }
    return fair;
  };
  expect(await fairAfter('')).toEqual(['none']);
  expect(await fairAfter('ann write shop cart.js; ann write shop tax.js; ann commit-one shop tax.js')).toEqual([
    'uncommitted',
  ]);
  expect(await fairAfter('ann commit shop')).toEqual(['committed']);
  expect(await fairAfter('ann push shop')).toEqual(['pushed']);
  expect(await fairAfter('ann open-pr shop')).toEqual(['pushed', 'pr_open']);
  expect(await fairAfter('forge squash shop; ann fetch shop')).toEqual(['landed']);
});
