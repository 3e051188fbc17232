import { expect, test } from 'vitest';
import { musterWithCli } from '../support/with-cli.ts';

test('status says that --all has more, where there are agents below other Leads', async () => {
  const { register, cli } = await musterWithCli();
  const { instanceId } = await register('Sub-Lead');
  await register('Below', { supervisorId: instanceId });
  expect((await cli(['status'])).stdout).toContain('--all adds 1 below other Leads.');
});
