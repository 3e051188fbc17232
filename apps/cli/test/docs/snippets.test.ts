import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { transform } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { musterForTest } from '../../../../testing/index.ts';
import { buildProgram } from '../../src/program.ts';
import { musterBin, scratchEnv, scratchRepository, testWith } from '../support/index.ts';

const root = join(dirname(musterBin), '..');
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page: string) => readFileSync(join(root, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'gms'))].map(([, code]) => code as string);

/** What a reader has at hand: a server, `muster` on the PATH, an agent named shop, and a checkout with the files that the docs name. */
async function readersMachine() {
  const muster = await musterForTest();
  await muster.register('shop');
  const { dir, sh } = scratchRepository('shop', muster.home);
  sh(`printf '#!/bin/sh\\necho total > cart.js\\n' > fix-cart.sh; chmod +x fix-cart.sh
      echo '{"scripts":{"test":"echo passed"}}' > package.json; echo a-leaked-text > leaked.txt`);
  const modules = join(muster.home, 'node_modules');
  mkdirSync(join(modules, '.bin'), { recursive: true });
  symlinkSync(root, join(modules, 'muster'));
  symlinkSync(musterBin, join(modules, '.bin', 'muster'));
  const base = scratchEnv(muster.home);
  const env = {
    ...base,
    PATH: [join(modules, '.bin'), base.MUSTER_PG_BIN, base.PATH].filter(Boolean).join(':'),
    URL: muster.url,
    RUNNER_TOKEN: muster.runnerToken,
    LEAD_TOKEN: muster.leadToken,
    DATABASE_URL: muster.databaseUrl,
    OLD_URL: muster.databaseUrl,
    NEW_URL: Object.assign(new URL(muster.databaseUrl), { pathname: 'restored' }).href,
  };
  return { muster, options: { cwd: dir, env } };
}

const pagesWithShell = pages.filter((page) => blocksOf(page, 'sh').length > 0);

testWith('curl').each(pagesWithShell)('the shell snippets of %s run', async (page) => {
  const { muster, options } = await readersMachine();
  if (read(page).includes('$NEW_URL'))
    onTestFinished(async () => void (await muster.sql('drop database if exists restored')));
  for (const code of blocksOf(page, 'sh')) {
    const running = promisify(execFile)('bash', ['-eo', 'pipefail', '-c', code], options);
    running.child.stdin?.on('error', () => {}).end('a-typed-secret\n');
    expect((await running).stdout, code).not.toContain('"success":false');
  }
});

async function startScript(page: string, ownFunctions: string) {
  const { muster, options } = await readersMachine();
  const [code, ...others] = blocksOf(page, 'ts');
  expect(others).toEqual([]);
  const file = join(muster.home, 'snippet.mjs');
  writeFileSync(file, (await transform(`${ownFunctions}\n${code}`, { loader: 'ts' })).code);
  const child = spawn(process.execPath, [file], { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { lead: muster.lead, exited: once(child, 'exit') };
}

test("the SDK's snippet reports a run", async () => {
  const { lead, exited } = await startScript(
    'docs/reporting.md',
    "const shell = async () => ({ exitCode: 0, output: '' });",
  );
  expect(await exited).toEqual([0, null]);
  expect(await lead.see('Billing')).toMatchObject({
    lastRun: { outcome: 'completed' },
    lastWorkItem: { key: '#218', outcome: 'done' },
  });
});

test("the loop's snippet takes a goal", async () => {
  const { lead } = await startScript(
    'docs/pilot-loop.md',
    "const askModel = async () => ({ text: 'Done.', session: 's', read: 1, written: 1 });",
  );
  await expect.poll(async () => (await lead.status()).roster.idle, { timeout: 30_000 }).toEqual(['Billing']);
  const { runId } = await lead.tool('delegate_goal', { instanceId: 'Billing', objective: 'Fix it' });
  expect((await lead.tool('orchestration_wait_agents', { runIds: [runId] })).outputs[0].latestAssistantText).toBe(
    'Done.',
  );
});

testWith('python3')(
  "the Python snippet reports a goal's run, item and tree, and takes a prompt and a stop",
  async () => {
    const { muster, options } = await readersMachine();
    const [code, ...others] = pages.flatMap((page) => blocksOf(page, 'python'));
    expect(others).toEqual([]);
    const work = 'def work(text):\n    open("new café.txt", "w").write(text)\n    return "Did: " + text\n';
    const child = spawn('python3', ['-c', work + code], { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
    onTestFinished(() => void child.kill('SIGKILL'));
    const { lead } = muster;
    const order = (tool: string, args: object) => lead.tool(tool, { instanceId: 'Search', ...args });
    const answer = async () => (await lead.tool('orchestration_wait_agents', { instanceIds: ['Search'] })).outputs[0];
    await expect.poll(async () => (await lead.status()).roster.idle, { timeout: 30_000 }).toContain('Search');

    await order('delegate_goal', { objective: 'Fix it', workItem: { key: '#52' } });
    expect((await answer()).latestAssistantText).toBe('Did: Fix it');
    expect(await lead.see('Search')).toMatchObject({
      lastWorkItem: { key: '#52', outcome: 'done' },
      repo: { files: expect.arrayContaining([expect.objectContaining({ path: 'new café.txt', workItem: '#52' })]) },
    });

    child.kill('SIGSTOP');
    await order('orchestration_send_prompt', { prompt: 'Add a test' });
    const { runId } = await order('delegate_goal', { objective: 'Never mind' });
    await order('stop_work', { runId });
    child.kill('SIGCONT');
    await expect.poll(async () => (await lead.see('Search')).orders, { timeout: 30_000 }).toBeUndefined();
    expect((await answer()).latestAssistantText).toBe('Did: Add a test');
  },
);

test('no other page has a TypeScript snippet that would go unrun', () => {
  expect(pages.filter((page) => blocksOf(page, 'ts').length > 0)).toEqual(['docs/pilot-loop.md', 'docs/reporting.md']);
});

test('every command and option that the docs name exists', () => {
  const program = buildProgram();
  const calls = pages.flatMap((page) => [...read(page).matchAll(/(?:^ *|`|\$ )muster ((?:[a-z]+ ?)+)([^`\n#|;]*)/gm)]);
  expect(calls.length).toBeGreaterThan(50);
  for (const [call, typed = '', rest = ''] of calls) {
    let command = program;
    const known = ['--help'];
    for (const word of typed.trim().split(' ')) {
      if (command.commands.length === 0) break;
      command = command.commands.find((each) => each.name() === word) ?? expect.fail(`${call}: no command ${word}`);
      known.push(...command.options.map(({ long }) => long));
    }
    for (const option of rest.split(/(?:^| )-- /)[0]?.match(/--[a-z-]+/g) ?? []) expect(known, call).toContain(option);
  }
});

test('every link within the docs leads somewhere', () => {
  const anchorsOf = (file: string) =>
    [...readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of pages) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const file = path ? join(root, dirname(page), path) : join(root, page);
      expect(existsSync(file), `${page}: ${link}`).toBe(true);
      if (anchor) expect(anchorsOf(file), `${page}: ${link}`).toContain(anchor);
    }
  }
});
