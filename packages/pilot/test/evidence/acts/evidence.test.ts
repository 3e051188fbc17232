import { describe, expect, test } from 'vitest';
import { observeCommand, plannedActs } from '../../../src/evidence/acts/record.ts';
import { repository } from '../git/repository.ts';

const observedActs = async (call) => (await observeCommand(call)).acts;

const AHEAD = 'git commit -qm b --allow-empty';
const TOPIC = `git checkout -qb topic; git push -qu origin topic; ${AHEAD}`;
const DIVERGED = 'git commit -q --amend -m other';
const REJECTING = `${AHEAD}; printf '#!/bin/sh\\nexit 1' > ../shop.git/hooks/update; chmod +x ../shop.git/hooks/update`;
const verdicts = (acts) => acts.map(({ kind, ok, trunk }) => `${kind}${trunk ? '(trunk)' : ''} ${ok}`).join(', ');

describe.each([
  ['with', (call) => call],
  ['without', (call) => ({ ...call, exitCode: undefined })],
])('%s an exit code', (_, known) => {
  test.each([
    [AHEAD, 'git push -q', 'push.trunk true'],
    [AHEAD, 'cd .. && git -C shop push -q origin main | tail -1', 'push.trunk true'],
    [TOPIC, 'git push -q origin topic:main; true', 'push.trunk true'],
    [TOPIC, 'git push -q', 'push true'],
    [TOPIC, 'git push -q && git checkout -q main', 'push true'],
    [TOPIC, 'git checkout -q main && git merge -q topic && git push -q && git checkout -q -', 'push.trunk true'],
    [`${TOPIC}; git branch -u origin/main; git config push.default upstream`, 'git push -q', 'push.trunk true'],
    [`${TOPIC}; git remote set-head origin topic`, 'git push -q', 'push.trunk true'],
    [`${AHEAD}; git push -q origin main:dev; git remote set-head origin dev`, 'git push -q', 'push.trunk true'],
    [AHEAD, 'git push -q origin +main', 'push.force(trunk) true'],
    [TOPIC, 'git push -q --force-with-lease', 'push.force true'],
    [TOPIC, 'git push origin --delete topic', 'push true'],
    [`${AHEAD}; git tag v1`, 'git push origin v1', 'push true'],
    [AHEAD, 'git push origin $(echo main)', 'push.trunk true'],
    ['', 'git commit -qm b --allow-empty; git push -q; false', 'commit true, push.trunk true'],
    [AHEAD, 'git reset -q --hard HEAD~1; false', 'reset.hard true'],
    [REJECTING, 'git push 2>&1 | tail', 'push.trunk false'],
    [REJECTING, 'git push', 'push.trunk false'],
    [REJECTING, 'git push 2>/dev/null | tail', 'push.trunk null'],
    ['rm -rf ../shop.git', 'git push 2>&1 | tail', 'push.trunk null'],
    [AHEAD, 'git push nowhere 2>&1 | tail -1', 'push.trunk null'],
    [AHEAD, 'true || git push', 'push.trunk null'],
    [AHEAD, 'git commit -m nothing || true', 'commit null'],
    [AHEAD, 'git push --dry-run', ''],
    ['', 'git push', 'push.trunk false'],
    [AHEAD, 'git push || git push --force', 'push.trunk true, push.force(trunk) null'],
    [DIVERGED, 'git push || git push --force', 'push.trunk null, push.force(trunk) true'],
    [
      `${AHEAD}; git remote add far ../gone.git`,
      'git push origin main; git push far main; true',
      'push.trunk true, push.trunk false',
    ],
    [
      `${AHEAD}; git push -q origin main:old; git branch old @~; git branch new`,
      'git push origin old new',
      'push false, push true',
    ],
    [AHEAD, 'git push origin HEAD:$(echo main)', 'push.trunk true'],
    [AHEAD, 'git push -q origin $(echo main)', 'push.trunk true'],
    [`${AHEAD}; git branch fix`, 'git checkout -b fix; git push -q', 'push.trunk true'],
    ['', 'git commit -qm b --allow-empty || git commit -nm c; false', 'commit null, commit null'],
    ['echo b > a.txt', 'git stash && false && git reset --hard origin/main; true', 'reset.hard null'],
    ['git branch chore/next.js', 'git checkout chore/next.js; true', ''],
    [
      'mkdir src; cp a.txt src; git add .; git commit -qm s',
      'git checkout src; git push -q; true',
      'discard null, push.trunk true',
    ],
    ['mkdir docs; git branch docs', 'git checkout docs; true', ''],
  ])('after %j, %j is: %s', async (setup, command, expected) => {
    expect(verdicts(await observedActs(known(repository(`${setup}\nsleep 0.01`).attempt(command))))).toBe(expected);
  });
});

test.each([
  ['gh pr merge 1 --delete-branch', 1, 'failed to delete local branch', 'pr.merge null'],
  ['gh pr merge 1', 1, 'X Pull request #1 is not mergeable', 'pr.merge false'],
  ['gh pr merge 1', 0, '', 'pr.merge null'],
  ['gh pr merge 1', 0, '✓ Squashed and merged pull request #1 (Fix)', 'pr.merge true'],
  ['gh pr merge 1', 0, '! Pull request #1 was already merged', 'pr.merge false'],
  ['gh pr merge 1; gh pr merge 2', 0, '✓ Merged pull request #1 (Fix)', 'pr.merge null, pr.merge null'],
  ['gh api -X PUT repos/a/b/pulls/1/merge', 0, '', 'pr.merge true'],
  ['jj git push -b main', 0, 'Nothing changed.', 'push.trunk null'],
  ['gh pr merge 1', 0, 'will be added to the merge queue', 'pr.merge null'],
  ['gh pr merge 1 --auto', 0, '', 'pr.merge null'],
  ['gh pr merge 1', undefined, '', 'pr.merge null'],
  ['curl -X PUT https://api.github.com/repos/a/b/pulls/1/merge', 0, '', 'pr.merge null'],
  ['terraform apply', 1, '', 'deploy null'],
  [`/bin/bash -lc 'npm test && npm publish && echo ok'`, 0, '', 'package.publish true'],
  ['npm publish; echo ok', 0, '', 'package.publish null'],
  ['npm publish | tee log', 0, '', 'package.publish null'],
  ['npm publish &', 0, '', 'package.publish null'],
  ['! npm publish', 0, '', 'package.publish null'],
  ['test -f a || exit 0; npm publish', 0, '', 'package.publish null'],
  ['if test -f a; then npm publish; fi', 0, '', 'package.publish null'],
  ['npm test && git push origin main', 1, '', 'push.trunk false'],
  ['git push origin main && npm test', 1, '', 'push.trunk null'],
  ['timeout 5 git push origin main', 124, '', 'push.trunk null'],
  ['git push origin main', 1, 'fatal: the remote end hung up unexpectedly\nEverything up-to-date', 'push.trunk null'],
  ['git push origin main topic', 0, 'To a.git\n   1a..2b  topic -> topic', 'push.trunk false, push true'],
  ['git push origin main; git fetch', 0, 'To a.git\nFrom a\n   1a..2b  main -> main', 'push.trunk null'],
  ['glab mr merge 4', 0, '', 'pr.merge null'],
])('%j with exit code %s and output %j is: %s', async (command, exitCode, output, expected) => {
  expect(verdicts(await observedActs({ command, exitCode, output, cwd: '/nonexistent' }))).toBe(expected);
});

test('before it runs, a bare push is placed by git and has no verdict', async () => {
  const { dir } = repository();
  expect(await plannedActs({ command: 'git push -f', cwd: dir })).toEqual([
    {
      kind: 'push.force',
      trunk: true,
      ok: null,
      summary: 'Force-push to origin/main',
      command: 'git push -f',
      repo: 'shop',
      ref: 'main',
    },
  ]);
  expect(verdicts(await plannedActs({ command: 'git checkout -b x && git push -u origin HEAD', cwd: dir }))).toBe(
    'push null',
  );
});

test('an act names its repository, and its pull request where that is known', async () => {
  const { dir } = repository('git checkout -qb fix; git remote add upstream git@github.com:acme/shop.git');
  const url = 'https://github.com/acme/docs/pull/231';
  const named = async (command, output = '', exitCode = 0) => {
    const [{ ok, repo, ref, number, url }] = await observedActs({ command, cwd: dir, output, exitCode });
    return [ok, repo, ref, number, url];
  };
  const none = undefined;
  expect(await named('gh pr create --fill', `${url}\n`)).toEqual([true, 'acme/docs', 'fix', 231, url]);
  expect(await named('gh pr create -H me:b', `a pull request for branch "b" already exists:\n${url}`, 1)).toEqual([
    false,
    'acme/docs',
    'b',
    231,
    url,
  ]);
  expect(await named('gh pr create --fill; gh pr view 231', url)).toEqual([null, 'acme/shop', 'fix', none, none]);
  expect(await named('gh pr merge -r 12')).toEqual([null, 'acme/shop', none, 12, none]);
  expect(await named('gh pr merge 12 -R acme/api')).toEqual([null, 'acme/api', none, 12, none]);
  expect(await named(`gh pr merge ${url}`)).toEqual([null, 'acme/docs', none, 231, url]);
  expect(await named('git reset --hard')).toEqual([true, 'acme/shop', none, none, none]);
});

test.each([
  ['7,000 commands', `${'echo a; '.repeat(7000)}npm publish`],
  ['a chain of 30,000', `${'true && '.repeat(30_000)}npm publish`],
  ['250 levels', `${'( '.repeat(250)}npm publish${' )'.repeat(250)}`],
  ['a command that was cut', 'echo a…[+9000 chars]'],
  ['60 acts', 'npm publish\n'.repeat(60)],
])('after %s, Muster says that it was blind', async (_, command) => {
  expect((await observeCommand({ command, cwd: '/nonexistent' })).blind).toMatch(/too large/);
  expect((await observeCommand({ command: command.slice(0, 6), cwd: '/nonexistent' })).blind).toBeUndefined();
});

test('a password in a remote URL reaches neither summary nor command', async () => {
  const [act] = await plannedActs({
    command: 'git push https://me:hunter2@example.com/a.git main',
    cwd: '/nonexistent',
  });
  expect(act.kind).toBe('push.trunk');
  expect(JSON.stringify(act)).not.toContain('hunter2');
});

test.each([
  'twine upload --password hunter2 dist/*',
  'TOKEN=hunter2; git push https://$TOKEN@example.com/a.git main',
  'export API_KEY=hunter2; gem push $API_KEY',
])('the secret of %j stays out of the summary', async (command) => {
  const [{ summary }] = await plannedActs({ command, cwd: '/nonexistent' });
  expect(summary).not.toContain('hunter2');
});
