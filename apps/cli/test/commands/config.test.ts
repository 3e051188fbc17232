import { expect, test } from 'vitest';
import { musterForFile } from '../../../../testing/index.ts';
import { withCli } from '../support/with-cli.ts';

const muster = musterForFile();

test('muster config sets and clears rules, says where each comes from, and names the candidates', async () => {
  const { cli, lead, register } = withCli(await muster.workspace());
  await register('Shop 2');
  await lead.tool('set_direction', { maxTokens: 50 });
  await cli(['config', '--team', 'merge-authority=PR', 'enforceAuthority=true', 'instructions=Use a=b, not c']);
  const { stdout } = await cli(['config', 'shop 2', 'maxCostUsd=2.5', 'maxTokens=100']);
  for (const row of [
    /mergeAuthority +the team of lead +pr\n/,
    /instructions +the team of lead +Use a=b, not c\n/,
    /maxCostUsd +this agent +2.5\n/,
    /maxTokens +the direction of lead +50\n/,
    /stallAfterSeconds +default +900\n/,
  ])
    expect(stdout).toMatch(row);
  const cleared = JSON.parse((await cli(['config', 'Shop 2', 'maxCostUsd=', '--json'])).stdout);
  expect(cleared.config).toEqual({
    mergeAuthority: 'pr',
    enforceAuthority: true,
    instructions: 'Use a=b, not c',
    maxTokens: 50,
  });

  const refusals = [
    [['shop'], 'Shop 2 ['],
    [['maxCost=1'], 'maxCostUsd'],
    [['mergeAuthority=all'], 'merge, pr, none'],
  ];
  for (const [words, candidates] of refusals)
    expect(await cli(['config', ...words])).toMatchObject({ code: 1, stderr: expect.stringContaining(candidates) });
});
