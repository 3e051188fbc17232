import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { ask, musterForFile, scratchRepository, start, testWith } from '../../../testing/index.ts';
import { runCli, scratchEnv } from '../../cli/test/support/cli.ts';
import { card, eventually, names, openBoard, test } from './browser.ts';
import { nginx, tlsProxyTo } from './proxy.ts';

const muster = musterForFile();

/** Plays Claude Code's part: runs the command that `muster connect` wrote for a hook, and gives its reply. */
function conversationIn(home: string, cwd: string) {
  const { hooks } = JSON.parse(readFileSync(join(home, '.claude/settings.json'), 'utf8'));
  const session_id = randomUUID();
  return (hook_event_name: string, fields: object) => {
    const child = spawn('sh', ['-c', hooks[hook_event_name][0].hooks[0].command], { cwd, env: scratchEnv(home) });
    child.stdin.end(JSON.stringify({ session_id, cwd, hook_event_name, ...fields }));
    return text(child.stdout);
  };
}

test('an agent appears through muster connect and its hooks, and an answer and a stop reach it', async () => {
  const { home } = muster;
  const page = await openBoard(muster);
  await page.getByRole('heading', { name: 'Connect your first agent' }).waitFor();
  expect((await runCli(['connect', 'claude-code'], { home })).code).toBe(0);
  const hook = conversationIn(home, scratchRepository('shop', home).dir);
  const call = (tool_name: string, tool_input: object) =>
    hook('PreToolUse', { tool_name, tool_input, tool_use_id: randomUUID() });
  await hook('UserPromptSubmit', { prompt: 'Fix #42' });
  await call('AskUserQuestion', { questions: [{ question: 'Cents or euros?' }] });

  await page.getByText('Cents or euros?').waitFor();
  await page.locator('.agent-link').click();
  await page.getByLabel('Your answer').fill('Use cents');
  await page.getByRole('button', { name: 'Send answer' }).click();
  await card(page, 'Orders').getByText('Sent').waitFor();
  // On a busy machine a hook may run out of time for its inbox, and the next one then brings the order.
  await eventually(() => call('Bash', { command: 'ls' })).toContain('Use cents');
  await card(page, 'Orders').getByText('Received').waitFor();

  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await page.getByRole('button', { name: 'Yes, stop it' }).click();
  await card(page, 'Orders').getByText('Sent').waitFor();
  await eventually(() => call('Bash', { command: 'ls' })).toContain('"continue":false');
  await page.getByText('The last run was cancelled').waitFor();
  expect(await card(page, 'Orders').getByText('Received').count()).toBe(2);
});

testWith(
  'nginx',
  nginx,
  test,
)('changes get through a buffering TLS proxy, its death is shown everywhere, and nothing is missed', async () => {
  const team = await muster.workspace();
  const agent = await team.register('Early');
  const proxy = await tlsProxyTo(team.url);
  const phone = { ignoreHTTPSErrors: true, viewport: { width: 360, height: 400 } };
  const page = await openBoard({ ...team, url: proxy.url }, '', phone);
  await agent.report(start(), ask('Through the proxy?'));
  await eventually(() => page.title()).toBe('(1) Muster');

  await page.evaluate(() => scrollTo(0, 1000));
  await proxy.stop();
  await eventually(() => page.title()).toBe('Disconnected · Muster');
  expect((await page.locator('.connection', { hasText: 'Disconnected' }).boundingBox()).y).toBeGreaterThan(0);
  expect(await names(page)).toEqual(['Early']);

  await (await team.register('Meanwhile')).report(start());
  await proxy.start();
  await eventually(() => names(page)).toEqual(['Early', 'Meanwhile']);
  expect(await page.locator('.connection').innerText()).toBe('Live');
});
