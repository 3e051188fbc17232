import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect } from 'vitest';
import { musterForFile, scratchFolder } from '../../../testing/index.ts';
import { runCli } from '../../cli/test/support/cli.ts';
import { accessibilityFaults, eventually, openBoard, test, visit } from './browser.ts';

const muster = musterForFile({ apis: 2 });

const newTicket = async () => (await muster.http('POST', '/v1/board/tickets')).body.ticket;
const redeem = (ticket: string, server = muster) => server.http('POST', '/v1/board/sessions', { ticket }, '');
const storedSession = (page) => page.evaluate(() => JSON.parse(localStorage.getItem('muster.session')));
const statusWith = async (token: string) => (await muster.http('GET', '/v1/board/fleet', undefined, token)).status;

test('muster board hands the browser a link that signs in once and holds no token', async () => {
  const bin = scratchFolder();
  const opened = join(bin, 'opened');
  for (const launcher of ['xdg-open', 'open']) {
    writeFileSync(join(bin, launcher), `#!/bin/sh\necho "$1" > '${opened}'\n`, { mode: 0o755 });
  }
  const { code, stdout } = await runCli(['board'], { home: muster.home, env: { PATH: bin } });
  expect(code).toBe(0);
  await eventually(async () => existsSync(opened) && readFileSync(opened, 'utf8')).toBe(stdout);
  expect(stdout).not.toContain('mst_');

  const page = await visit(stdout.trim());
  await page.getByText('muster connect').waitFor();
  expect(page.url()).toBe(`${muster.url}/board/`);
  expect(await page.context().cookies()).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.reload();
  await page.getByRole('heading', { name: 'Connect your first agent' }).waitFor();

  const second = await visit(stdout.trim());
  expect(await second.getByRole('alert').innerText()).toContain('used already or has expired');
  expect(await accessibilityFaults(second)).toEqual([]);
});

test('where no browser can be opened, it prints the link', async () => {
  const { code, stdout, stderr } = await runCli(['board'], { home: muster.home, env: { PATH: scratchFolder() } });
  expect(code).toBe(0);
  expect(stderr).toMatch(/^Open the link above/);
  expect((await redeem(stdout.trim().split('#ticket=')[1])).status).toBe(201);
});

test('a ticket is no token, lapses with time or its maker, and is redeemed once among several processes', async () => {
  const other = muster.via(1);
  const ticket = await newTicket();
  expect(await statusWith(ticket)).toBe(401);
  expect((await redeem(await newTicket(), other)).status).toBe(201);
  const race = await Promise.all([muster, other, muster, other].map((server) => redeem(ticket, server)));
  expect(race.map(({ status }) => status).sort()).toEqual([201, 401, 401, 401]);

  const maker = (await muster.http('POST', '/v1/tokens', { kind: 'ops' })).body;
  const orphan = (await muster.http('POST', '/v1/board/tickets', undefined, maker.token)).body.ticket;
  await muster.http('DELETE', `/v1/tokens/${maker.id}`);
  expect((await redeem(orphan)).status).toBe(401);

  const old = await newTicket();
  await muster.sql("update tokens set created_at = now() - interval '121 seconds'");
  expect((await redeem(old)).status).toBe(401);
  const { token } = (await muster.http('POST', '/v1/tokens', { kind: 'ops' })).body;
  expect((await redeem(token)).status).toBe(401);
});

test('a browser keeps one token, and signing out revokes it', async () => {
  const page = await openBoard(muster);
  const first = await storedSession(page);
  await page.goto(`${muster.url}/board/#ticket=${await newTicket()}`);
  await eventually(() => statusWith(first.token)).toBe(401);
  await page.getByText('Live', { exact: true }).waitFor();
  const second = await storedSession(page);
  expect(await statusWith(second.token)).toBe(200);

  const spent = await newTicket();
  await redeem(spent);
  await page.goto(`${muster.url}/board/#ticket=${spent}`);
  await page.getByText(/used already.*still the workspace/).waitFor();

  await page.getByRole('button', { name: 'Sign out' }).evaluate((button) => [button.click(), button.click()]);
  await page.getByRole('heading', { name: 'Sign in to Muster' }).waitFor();
  await eventually(() => statusWith(second.token)).toBe(401);
  expect(await page.getByRole('alert').count()).toBe(0);
});

test('a pasted token must be of kind ops, and its revocation signs the browser out', async () => {
  const { id, token } = (await muster.http('POST', '/v1/tokens', { kind: 'ops' })).body;
  const page = await visit(muster.url);
  const paste = async (text: string) => {
    await page.getByLabel('paste an ops token').fill(text);
    await page.keyboard.press('Enter');
  };
  await paste('mst_ops_unknown');
  await page.getByText('That token is unknown here').waitFor();
  await paste(muster.leadToken);
  await page.getByText('The board needs an ops token').waitFor();
  await paste(` ${token} `);
  await page.getByText('Live', { exact: true }).waitFor();
  await muster.http('DELETE', `/v1/tokens/${id}`);
  await page.getByText('was revoked').waitFor();
});

test('only an ops token reads the board, and only its own workspace', async () => {
  const routes = [
    'GET fleet',
    'GET agent?instanceId=lead',
    'GET history?instanceId=lead',
    'GET lead?instanceId=lead',
    'GET live',
    'GET entry?position=1',
    'POST orders',
    'POST tickets',
  ];
  for (const [method, route] of routes.map((each) => each.split(' '))) {
    const replies = ['', muster.leadToken, muster.runnerToken].map((token) =>
      muster.http(method, `/v1/board/${route}`, undefined, token),
    );
    expect(
      (await Promise.all(replies)).map(({ status }) => status),
      route,
    ).toEqual([401, 403, 403]);
  }
  await muster.register('Ours', { instanceId: 'ours' });
  const { opsToken } = await muster.workspace();
  const read = (route: string) => muster.http('GET', `/v1/board/${route}`, undefined, opsToken);
  expect((await read('fleet')).text).not.toContain('Ours');
  expect((await read('agent?instanceId=ours')).status).toBe(404);
  expect((await read('history?instanceId=ours')).body.entries).toEqual({});
  expect((await read('fleet?asOf=yesterday')).body.detail).toContain('asOf');
});

test('the local server refuses a foreign Host or Origin', async () => {
  const { host, port } = new URL(muster.url);
  const status = (route: string, headers: object) =>
    new Promise((resolve, reject) => {
      const all = { authorization: `Bearer ${muster.opsToken}`, ...headers };
      get(muster.url + route, { headers: all }, (response) => resolve(response.resume().statusCode)).on(
        'error',
        reject,
      );
    });
  for (const route of ['/board/', '/v1/board/fleet']) {
    for (const foreign of [
      { host: `example.test:${port}` },
      { host: `localhost.example.test:${port}` },
      { origin: 'https://example.test' },
      { origin: 'http://127.0.0.1:3000' },
      { origin: 'null' },
    ]) {
      expect(await status(route, foreign), JSON.stringify(foreign)).toBe(403);
    }
    expect(await status(route, { origin: `http://${host}` })).toBe(200);
    expect(await status(route, { host: `localhost:${port}` })).toBe(200);
  }
});

test('the page has a strict content security policy, and its data is never cached', async () => {
  for (const route of ['/board/', '/board/index.html']) {
    const policy = (await muster.http('GET', route)).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|https?:|data:/);
  }
  expect((await muster.http('GET', '/v1/board/fleet')).headers.get('cache-control')).toBe('no-store');
});
