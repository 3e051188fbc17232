import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { Follower } from '../../src/checkouts/follower.ts';
import { ledgerOf } from '../../src/checkouts/ledger.ts';
import { forgetOldCheckouts } from '../../src/checkouts/pruning.ts';
import { reachOf } from '../../src/evidence/calls/reach.ts';
import { shellCall } from '../../src/evidence/calls/tool-call.ts';
import { Reporter } from '../../src/reporter/reporter.ts';
import { repository } from '../evidence/git/repository.ts';

test('a command reaches the checkouts of its folders and paths, unless it only reads', () => {
  const { dir, home } = repository('git init -q ../api');
  const reach = (command: string) =>
    reachOf(shellCall(command, dir))
      .map((each) => relative(home, each.checkout) + (each.onlyMentioned ? '?' : '') + (each.bringsIn ? '!' : ''))
      .join(' ');
  const table = {
    'cat a.txt | grep x 2>/dev/null; git -C ../api status 2>&1': '',
    "sed -n '1,20p' a.txt": '',
    'sed -i s/a/b/ a.txt': 'shop',
    'echo a > b': 'shop',
    'echo $(make)': 'shop',
    '(cd ../api && make)': 'api',
    'git -C ../api commit -m x': 'api',
    'git --namespace x merge main': 'shop!',
    'cp a.txt ../api/': 'shop api?',
    'echo a >> "../api/new file"': 'shop api?',
    'cp a.txt /dev/null': 'shop',
    'git checkout -b topic && make': 'shop',
    'git checkout topic -- a.txt': 'shop!',
    'git stash pop': 'shop!',
  };
  expect(Object.fromEntries(Object.keys(table).map((command) => [command, reach(command)]))).toEqual(table);
});

function following(script: string) {
  const { dir, home, sh } = repository(script);
  const dataDir = join(home, 'data');
  const sent = [];
  const reporter = new Reporter({ send: ({ data }) => sent.push(data) });
  /** Gives the snapshot that is sent, where the server answers `held` of the last. */
  async function look(held?: boolean) {
    const post = { dataDir, agent: { instanceId: 'a', name: 'A' }, serverKey: 'local', holds: async () => held };
    reporter.sendTree(await new Follower(post).lookAround(dir));
    return sent.pop();
  }
  return { look, sh, dataDir };
}

test('a difference needs a base that the server has confirmed, and a snapshot that it has lost goes again', async () => {
  const { look, sh } = following('for i in $(seq 20); do echo $i > f$i; done');
  const first = await look();
  expect([await look(true), await look(undefined)]).toEqual([undefined, undefined]);
  sh('echo x > f1; rm f2');
  expect(await look(true)).toMatchObject({ base: first.snapshotId, files: [{ path: 'f1' }], removed: ['f2'] });
  expect((await look(false)).files).toHaveLength(19);
  sh('echo y > f1');
  expect((await look(undefined)).files).toHaveLength(19);
});

test('a checkout keeps the name that its host had at first', async () => {
  const { look, dataDir } = following('');
  await look();
  const [file] = readdirSync(join(dataDir, 'hosts'));
  writeFileSync(join(dataDir, 'hosts', file), 'former-name');
  expect((await look()).repo.host).toBe('former-name');
});

test('records that nobody has written for 90 days are dropped', async () => {
  const { look, dataDir } = following('');
  const { path } = (await look()).repo;
  const folder = join(dataDir, 'checkouts');
  function visitorsAfter(days: number) {
    const then = new Date(Date.now() - days * 86_400_000);
    for (const name of readdirSync(folder, { recursive: true })) utimesSync(join(folder, name), then, then);
    forgetOldCheckouts(dataDir);
    return ledgerOf(dataDir, path).read().watchers.length;
  }
  expect([visitorsAfter(89), visitorsAfter(91), readdirSync(folder)]).toEqual([1, 0, ['pruned']]);
});
