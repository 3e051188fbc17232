import { expect, test } from 'vitest';
import { reportActs } from '../../../src/conversation/calls.ts';
import { gatherCallEvidence } from '../../../src/evidence/calls/judge.ts';
import { Reporter } from '../../../src/reporter/reporter.ts';
import { repository } from '../git/repository.ts';

const SETUP = `git checkout -qb topic origin/main; git config alias.land 'push origin HEAD:main'; git config alias.st status
  git clone -q ../shop.git ../up; cd ../up; git checkout -qb glaze origin/main; git config push.default upstream`;

const ALLOWED = [
  'git push -u origin topic',
  'git push origin HEAD',
  'git checkout -b next && git push -u origin next',
  'git push -u origin "$(git branch --show-current)"',
  'git config user.name Me && git push origin topic',
  'git push --tags',
  'git st',
  'cd ../up && git push origin HEAD:glaze',
  'jj git push -b topic',
  `echo ${'a '.repeat(9000)}`,
  { tool: 'git_push', input: { branch: 'topic' } },
  { tool: 'add_comment', input: { body: 'git push origin main' } },
];
const BEYOND = [
  'git land',
  'cd ../up && git push -u origin glaze',
  'git -c push.default=upstream push origin topic',
  'git -c remote.origin.push=refs/heads/topic:refs/heads/main push origin topic',
  'direnv exec . git push origin main',
  'rtk gh pr merge 7',
  'gh repo sync acme/shop --force',
  'jj git push -b main',
  { tool: 'git_push', input: { branch: 'topic', remoteBranch: 'main' } },
  { tool: 'run', input: { steps: [{ commands: ['git push origin main'] }] } },
];
const UNTOLD = [
  'git push origin $BRANCH',
  'cd "$WHERE" && git push',
  'git checkout - && git push',
  'gh pr checkout 7 && git push',
  'git config push.default upstream && git push',
  'cd ../up && git checkout -b new origin/main && git push origin new',
  'jj git push',
  'gh api repos/a/b/merges --input body.json',
  `${'true; '.repeat(9000)}git push origin main`,
];

test('under enforced authority a push is denied if it goes to the trunk, or if there is no telling', async () => {
  const { dir } = repository(SETUP);
  async function answer(what, authority = 'pr', deadline = undefined) {
    const call = {
      name: 'Bash',
      cwd: dir,
      files: [],
      readsOnly: false,
      ...(what.tool ? { mcp: what } : { command: what }),
    };
    const signal = { kind: 'call.starting', call };
    const evidence = await gatherCallEvidence(signal, { guarded: true, deadline });
    const reason = reportActs(new Reporter({ send() {} }), signal, { ...evidence, authority });
    return reason ? (/cannot tell/.test(reason) ? 'untold' : 'beyond') : 'allowed';
  }
  for (const [expected, calls] of Object.entries({ allowed: ALLOWED, beyond: BEYOND, untold: UNTOLD })) {
    for (const call of calls) expect.soft(await answer(call), JSON.stringify(call).slice(0, 80)).toBe(expected);
  }
  const late = Date.now() - 1;
  expect([await answer('git push', 'pr', late), await answer('ls', 'pr', late)]).toEqual(['untold', 'allowed']);
  expect(await answer('git push origin $BRANCH', 'merge')).toBe('allowed');
});
