import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { entryOf } from '@muster/domain';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findCheckout } from '../../../src/evidence/git/checkout.ts';
import { parseStatus } from '../../../src/evidence/git/porcelain.ts';
import { probeTree } from '../../../src/evidence/git/probe.ts';
import { nameRepository } from '../../../src/evidence/git/remotes.ts';
import { repository } from './repository.ts';

async function probe(dir, options = {}) {
  const tree = await probeTree(dir, options);
  expect(entryOf('tree.observed').data.safeParse(tree).error).toBeUndefined();
  return tree;
}
const statuses = (tree) => Object.fromEntries(tree.files.map((file) => [file.path, file.status]));

test('a clean tree, two commits ahead', async () => {
  const { dir, sh } = repository('git commit -qm b --allow-empty; git commit -qm c --allow-empty; mkdir src');
  expect(await probe(join(dir, 'src'))).toEqual({
    repo: { name: 'shop', host: hostname(), path: dir },
    branch: 'main',
    head: sh('git rev-parse HEAD').trim(),
    unpushed: 2,
    files: [],
  });
  sh('git push -q; git checkout -qb topic; git commit -qm d --allow-empty');
  expect((await probe(dir)).unpushed).toBe(1);
  sh('git remote remove origin');
  expect(await probe(dir)).not.toHaveProperty('unpushed');
});

test('paths are exact, and each status is told apart', async () => {
  const { dir } = repository(`for f in gone kept 'old name'; do echo "$f" > "$f"; done; git add .; git commit -qm more
    git mv 'old name' 'nouveau café'; rm gone; echo b > a.txt; git rm -q --cached kept; echo x > added; git add added
    mkdir -p deep/er; touch deep/er/日本語 $'new\\nline' ' "quoted" '; ln -s nowhere link`);
  const tree = await probe(dir);
  expect(statuses(tree)).toEqual({
    'a.txt': 'modified',
    added: 'added',
    gone: 'deleted',
    kept: 'untracked',
    'nouveau café': 'renamed',
    'deep/er/日本語': 'untracked',
    'new\nline': 'untracked',
    ' "quoted" ': 'untracked',
    link: 'untracked',
  });
  expect(tree.files).toHaveLength(9);
  expect(tree.files.find((file) => file.status === 'renamed').from).toBe('old name');
  expect(tree.files.filter((file) => !file.hash)).toEqual([]);
});

test('a conflict, a detached HEAD, a linked worktree and an unborn HEAD', async () => {
  const { dir, home, sh } = repository(`git checkout -qb other; echo b > a.txt; git commit -qam b; git checkout -q main
    echo c > a.txt; git commit -qam c; git merge other || true
    git worktree add -q --detach ../linked; touch ../linked/w; git init -q ../unborn; touch ../unborn/u`);
  expect(statuses(await probe(dir))).toEqual({ 'a.txt': 'conflicted' });
  const linked = await probe(join(home, 'linked'));
  expect(linked).toMatchObject({ repo: { name: 'shop', path: join(home, 'linked') }, files: [{ path: 'w' }] });
  expect([linked.branch, linked.head]).toEqual([undefined, sh('git rev-parse HEAD').trim()]);
  const unborn = await probe(join(home, 'unborn'));
  expect([unborn.branch, unborn.head, statuses(unborn)]).toEqual(['main', undefined, { u: 'untracked' }]);
});

test('a submodule is one entry, whose hash follows what is in it', async () => {
  const { dir, sh } = repository(`git -c protocol.file.allow=always submodule -q add "$PWD.git" lib; git commit -qm lib
    echo b > lib/a.txt`);
  const before = await probe(dir);
  expect(statuses(before)).toEqual({ lib: 'modified' });
  expect((await probe(dir)).files).toEqual(before.files);
  sh('echo c > lib/a.txt');
  expect((await probe(dir)).files[0].hash).not.toBe(before.files[0].hash);
  expect(findCheckout(join(dir, 'lib'))).toBe(join(dir, 'lib'));
});

test('a failure is unknown, never clean', async () => {
  const { dir, home, sh } = repository();
  onTestFinished(() => void vi.unstubAllEnvs());
  const failure = async (folder, options?) => {
    const tree = await probe(folder, options);
    expect([tree.files, tree.repo.host, tree.repo.path]).toEqual([undefined, hostname(), folder]);
    return tree.error;
  };
  expect(await failure(home)).toMatch(/not a git repository/);
  expect(await failure(join(home, 'missing'))).toMatch(/cannot change to/);
  sh('echo junk > .git/index');
  expect(await failure(dir)).toMatch(/index/);
  writeFileSync(join(home, 'git'), '#!/bin/sh\nexec /bin/sleep 30\n', { mode: 0o755 });
  vi.stubEnv('PATH', home);
  expect(await failure(dir, { deadline: Date.now() + 50 })).toMatch(/did not finish/);
  vi.stubEnv('PATH', dir);
  expect(await failure(dir)).toMatch(/not installed/);
});

test('only files whose size or time changed are hashed again, and a touch keeps the hash', async () => {
  const { dir, home, sh } = repository('for i in $(seq 2100); do echo $i > f$i; done; echo b > a.txt');
  const counts = [];
  const options = { cacheFile: join(home, 'cache', 'hashes'), onHashed: (count) => counts.push(count) };
  const first = await probe(dir, options);
  expect([first.files.length, first.filesOmitted, first.files[0].path]).toEqual([2000, 101, 'a.txt']);
  expect(await probe(dir, options)).toEqual(first);
  sh('echo c > a.txt; touch -t 202001010000 f1');
  const later = await probe(dir, options);
  expect(later.files[0].hash).not.toBe(first.files[0].hash);
  expect(later.files[1]).toEqual({ ...first.files[1], modifiedAt: expect.stringMatching(/^20(19|20)-/) });
  writeFileSync(options.cacheFile, '[[broken');
  expect(await probe(dir, options)).toEqual(later);
  expect(counts).toEqual([2000, 0, 2, 2000]);
});

test('remembered remotes follow the settings at once, an included file within a minute, and hold no URL', async () => {
  const { dir, home, sh } = repository('git config include.path ../../more');
  const options = { cacheFile: join(home, 'hashes') };
  const named = async () => (await probe(dir, options)).repo.githubRepo;
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  expect(await named()).toBeUndefined();
  sh('git remote set-url origin https://me:hunter2@github.com/acme/shop.git');
  expect(await named()).toBe('acme/shop');
  expect(readFileSync(options.cacheFile, 'utf8')).not.toContain('hunter2');
  sh('git config --file ../more remote.origin.url git@github.com:acme/store.git');
  expect(await named()).toBe('acme/shop');
  vi.setSystemTime(Date.now() + 60_000);
  expect(await named()).toBe('acme/store');
});

test('a huge file is judged by its time, and never read', async () => {
  const { dir } = repository('dd if=/dev/null of=huge bs=1048576 seek=4096');
  expect((await probe(dir)).files).toEqual([{ path: 'huge', status: 'untracked', modifiedAt: expect.any(String) }]);
});

test('200 commits beside the probe never meet its lock', async () => {
  const { dir, env } = repository();
  const script = 'for i in $(seq 200); do echo $i > a.txt; git commit -qam $i; touch a.txt; done';
  const committer = spawn('bash', ['-ec', script], { cwd: dir, env, stdio: 'ignore' });
  const exited = once(committer, 'exit');
  while (committer.exitCode === null) await probeTree(dir);
  expect((await exited)[0]).toBe(0);
  expect((await probe(dir)).unpushed).toBe(200);
});

test.each([
  ['https://user:hunter2@github.com/acme/shop.git', { name: 'shop', githubRepo: 'acme/shop' }],
  ['git@github.com:acme/shop.js.git', { name: 'shop.js', githubRepo: 'acme/shop.js' }],
  ['ssh://git@ssh.github.com:443/acme/shop/', { name: 'shop', githubRepo: 'acme/shop' }],
  ['git@github.com-work:acme/shop', { name: 'shop', githubRepo: 'acme/shop' }],
  ['https://gitlab.com/acme/shop.git?token=a/hunter2', { name: 'shop', fullName: 'acme/shop' }],
  ['https://github.com.example.com/acme/shop', { name: 'shop', fullName: 'acme/shop' }],
  ['https://user:hunter2@example.com', {}],
  ['/srv/shop/.', { name: 'shop' }],
  ['/srv/shop/./.git', { name: 'shop' }],
  ['/srv/shop/docs/..', {}],
])('the remote %s is named without its secrets', (url, expected) => expect(nameRepository(url)).toEqual(expected));

test('the porcelain parser gives back any path, and survives any input', () => {
  const path = fc.oneof(fc.string({ unit: 'binary', minLength: 1 }), fc.constantFrom('? x', '# branch.head x', '2 R.'));
  const paths = fc.uniqueArray(path.filter((text) => !text.includes('\0')));
  const records = [
    (name) => `? ${name}\0`,
    (name) => `1 .M N... 1 1 1 a b ${name}\0`,
    (name) => `2 R. N... 1 1 1 a b R100 ${name}\0${name}\0`,
    (name) => `u UU N... 1 1 1 1 a b c ${name}\0`,
  ];
  fc.assert(
    fc.property(paths, fc.nat(3), (names, shift) => {
      const status = parseStatus(names.map((name, index) => records[(index + shift) % 4](name)).join(''));
      expect([status.branch, status.files.map((file) => file.path)]).toEqual([undefined, names]);
    }),
    { seed: 7, numRuns: 1000 },
  );
  const noise = fc.string({ unit: fc.constantFrom(...'12u?# \0R.x') });
  fc.assert(
    fc.property(noise, (text) => parseStatus(text).files.every((file) => file.path !== '')),
    { seed: 7, numRuns: 3000 },
  );
});

test.skipIf(process.platform === 'darwin')('names that are not UTF-8 stay apart, each with its own hash', async () => {
  const { files } = await probe(repository("echo 1 > $'caf\\xe8'; echo 2 > $'caf\\xe9'; echo 3 > $'caf\\xea'").dir);
  expect(files.map(({ path }) => path)).toEqual(['caf\ufffde8', 'caf\ufffde9', 'caf\ufffdea']);
  expect(new Set(files.map(({ hash }) => hash)).size).toBe(3);
});
