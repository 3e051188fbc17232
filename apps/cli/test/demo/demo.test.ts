import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli, scratchFolder, spawnCli } from '../support/index.ts';

test("the demo answers the owner's questions, delegates, and leaves nothing behind", async () => {
  const [home, TMPDIR] = [scratchFolder(), scratchFolder()];
  const env = { TMPDIR, DATABASE_URL: 'not the database of the demo' };
  const { code, stdout, stderr } = await runCli(['demo'], { home, env });
  expect(code, stderr).toBe(0);
  for (const answer of [
    '6 agents: 1 stalled, 3 working, 2 idle',
    'Infra and Mobile.',
    'Billing is stalled (no progress), and still in contact',
    '#218 Cart total ignores quantity',
    '3 in progress',
    '4 left over from #214',
    'Docs ran `git push origin main`: push.trunk, done, beyond its "pr" authority',
    '#9 Pin the base image: done, says Infra. Its work is pushed.',
    'About $1.03 so far, for 1,209,000 tokens used by Shop.',
    'Mobile is idle again: "#131 is committed',
  ]) {
    expect(stdout).toContain(answer);
  }
  expect(stdout.match(/[\d,]+ of 20,000 bytes/g)).toHaveLength(10);
  expect([readdirSync(TMPDIR), readdirSync(home)]).toEqual([[], []]);
});

test('--agents grows the team, and --keep serves it until Ctrl-C', async () => {
  const TMPDIR = scratchFolder();
  const { child, output, done } = spawnCli(['demo', '--agents', '60', '--keep'], { env: { TMPDIR } });
  onTestFinished(() => void child.kill());
  const [, dataDir] = await vi.waitUntil(() => /MUSTER_DATA_DIR='(.*)'/.exec(output.stdout), 50_000);
  const status = await runCli(['status'], { env: { MUSTER_DATA_DIR: dataDir } });
  expect(status.stdout).toContain('60 agents: 1 stalled, 57 working, 2 idle');
  child.kill('SIGINT');
  expect((await done).code).toBe(0);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
