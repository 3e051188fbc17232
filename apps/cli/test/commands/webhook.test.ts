import { expect, test } from 'vitest';
import { Receiver } from '../../../../faults/rig/index.ts';
import { act, ask, listenTo, musterForFile, SECRET_PATH, start } from '../../../../testing/index.ts';
import { withCli } from '../support/with-cli.ts';

const muster = musterForFile();

test('a webhook is set, tested, shown and removed', async ({ onTestFinished }) => {
  const { cli } = withCli(await muster.workspace());
  const receiver = await Receiver.start();
  onTestFinished(() => receiver.close());
  const set = await cli(['webhook', 'set', '-', '--on', 'agent.stalled'], {
    input: `\ufeff${receiver.url}${SECRET_PATH}\r\n`,
  });
  expect(set).toMatchObject({ code: 0, stdout: expect.stringMatching(/^whsec_\S{44}\n$/) });
  expect(await cli(['webhook', 'test'])).toMatchObject({ code: 0 });
  expect(receiver.received).toMatchObject([{ path: SECRET_PATH }]);
  receiver.answer = (response) => response.writeHead(404).end();
  expect(await cli(['webhook', 'test'])).toMatchObject({ code: 1, stderr: expect.stringContaining('answered 404') });

  const { stdout } = await cli(['webhook', 'show']);
  expect(stdout).toMatch(/is told of agent.stalled\.\n.*\n.*webhook.test +failed.*\n.*webhook.test +delivered/);
  expect(stdout).not.toContain(SECRET_PATH);
  expect(await cli(['webhook', 'remove'])).toMatchObject({ code: 0 });
  expect(await cli(['webhook', 'test'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no webhook'),
  });
});

test('what came before the webhook, an import and a rebuild send nothing', async (context) => {
  const workspace = withCli(await muster.workspace());
  const [shop, docs] = [await workspace.register('Shop'), await workspace.register('Docs')];
  await shop.report(start(), act('deploy'), ask('Old?'));
  const owner = await listenTo(workspace, context);
  await docs.report(start(), act('deploy'), ask('New?'));
  await owner.heard(2);

  expect(await workspace.cli(['rebuild'])).toMatchObject({ code: 0 });
  const exported = await workspace.cli(['export', '--workspace', workspace.name]);
  expect(exported.stdout).not.toContain(owner.secret);
  expect(await workspace.cli(['import', '-', '--workspace', 'copy'], { input: exported.stdout })).toMatchObject({
    code: 0,
  });
  expect((await owner.settled()).map(({ data }) => data.name)).toEqual(['Docs', 'Docs']);
});
