import { expect } from 'vitest';
import { testWith } from '../../../../testing/programs.ts';
import { scratchFolder } from '../../../../testing/scratch.ts';
import { Forge } from '../../src/tidy/forge.ts';
import { repository } from '../evidence/git/repository.ts';
import { mockGitHub, REMOTE_URL } from './github.ts';

const test = testWith('gh');
const run = (name, conclusion, startedAt?) => ({ __typename: 'CheckRun', name, conclusion, startedAt });
const status = (state) => ({ __typename: 'StatusContext', context: 'deploy', state });

test("a pull request's state and checks come from gh", async () => {
  const { home, dir } = repository(`git remote set-url origin ${REMOTE_URL}`);
  const github = await mockGitHub(home);
  const rerun = [run('unit', 'SUCCESS', '2026-01-02T00:00:00Z'), run('unit', 'FAILURE', '2026-01-01T00:00:00Z')];
  github.pullRequests = [
    { state: 'MERGED', checks: [...rerun, run('docs', 'SKIPPED'), status('SUCCESS')] },
    { checks: [run('unit', null), status('ERROR')] },
    { checks: [...rerun, run('unit', null)] },
    { state: 'CLOSED' },
  ].map((each, index) => ({ number: index + 1, branch: 'fix/#1', commits: ['a1', 'b2'], ...each }));
  const found = await new Forge(home, { env: { ...github.env, CLICOLOR_FORCE: '1' } }).pullRequests(dir, 'fix/#1');
  expect(found?.map(({ state, checks }) => [state, checks])).toEqual([
    ['merged', 'passing'],
    ['open', 'failing'],
    ['open', 'pending'],
    ['closed', undefined],
  ]);
  expect(found?.[0]).toMatchObject({
    number: 1,
    url: expect.stringMatching(/pull\/1$/),
    base: 'main',
    commits: ['b2', 'a1', 'b2'],
  });
});

test('a gh that cannot answer is asked once, and named', async () => {
  const { home, dir, sh } = repository(`git remote set-url origin ${REMOTE_URL}`);
  const github = await mockGitHub(home);
  const cases = [
    ['well', { MUSTER_FORGE: 'off' }, /MUSTER_FORGE is off/, 0],
    ['well', { PATH: home }, /not installed/, 0],
    ['well', { GH_TOKEN: undefined }, /signed out/, 1],
    ['expired', {}, /signed out/, 1],
    ['limited', {}, /rate limit/, 1],
  ] as const;
  for (const [mood, changes, named, requests] of cases) {
    Object.assign(github, { mood, requests: 0 });
    const forge = new Forge(scratchFolder(), { env: { ...github.env, ...changes } });
    expect([await forge.pullRequests(dir, 'one'), await forge.pullRequests(dir, 'two')], String(named)).toEqual([
      undefined,
      undefined,
    ]);
    expect([github.requests, await forge.diagnose()]).toEqual([requests, expect.stringMatching(named)]);
  }

  github.mood = 'hung';
  const impatient = new Forge(home, { env: github.env, patienceMs: 200 });
  await impatient.pullRequests(dir, 'one');
  expect(await impatient.diagnose()).toMatch(/^gh did not answer in time/);
  github.mood = 'well';
  const next = new Forge(home, { env: github.env });
  expect([await next.pullRequests(dir, 'one'), next.trouble]).toEqual([undefined, 'gh did not answer in time.']);
  expect(await next.diagnose()).toMatch(/^gh answers now, but not at .*: gh did not answer/);

  sh('git remote set-url origin $PWD.git');
  const elsewhere = new Forge(scratchFolder(), { env: github.env });
  expect([await elsewhere.pullRequests(dir, 'one'), elsewhere.trouble]).toEqual([undefined, undefined]);
  expect(await elsewhere.diagnose()).toBe('gh is signed in.');
});
