import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UNADDRESSED } from '../../src/delivery/spool.ts';
import { noteVisits } from '../../src/delivery/visits.ts';
import { lookAgain } from '../../src/tidy/look.ts';
import { repository } from '../evidence/git/repository.ts';

test('the checkout that an heir has left is read for its first agent, though that one is at work elsewhere', async () => {
  const { home, dir, sh } = repository();
  const dataDir = join(home, 'data');
  noteVisits(dataDir, UNADDRESSED, { instanceId: 'first' }, [
    { type: 'tree.observed', data: { repo: { name: 'shop', path: dir }, head: sh('git rev-parse HEAD').trim() } },
    { type: 'run.started', data: { runId: 'next' } },
  ]);
  const sentFiles = async (only) => {
    await lookAgain(dataDir, { only, env: { MUSTER_FORGE: 'off' } });
    return sh('cat $(find ../data/spool -type f)').includes('"files":[]');
  };
  expect([await sentFiles(undefined), await sentFiles(dir)]).toEqual([false, true]);
});
