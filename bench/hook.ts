import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Server } from '../packages/pilot/src/delivery/locate.ts';
import { STATUS_ARGS } from '../packages/pilot/src/evidence/git/porcelain.ts';

/** Medians, in milliseconds. */
export interface HookCost {
  bareNodeMs: number;
  /** Before a shell command: reads the inbox, probes the tree and sends an event. */
  beforeToolMs: number;
  /** After one: also classifies the command. */
  afterToolMs: number;
  /** `git status` alone, run from a shell. */
  gitMs: number;
  /** The dearer hook, git's time aside, over a bare start. */
  ratio: number;
  target: number;
}

const PROGRAM = fileURLToPath(new URL('../dist/muster.cjs', import.meta.url));

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Without `server`, a stand-in on loopback answers at once, so that the figure is the hook's own. */
export async function measureHook({
  rounds = 120,
  server,
}: {
  rounds?: number;
  server?: Server;
} = {}): Promise<HookCost> {
  const home = mkdtempSync(join(tmpdir(), 'muster-bench-'));
  const standIn = createServer((request, response) => {
    const reply = request.method === 'GET' ? '{"orders":[],"stored":true}' : '{"accepted":1}';
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(reply));
  }).listen(0, '127.0.0.1');
  await once(standIn, 'listening');
  const { url, token } = server ?? {
    url: `http://127.0.0.1:${(standIn.address() as AddressInfo).port}`,
    token: 'bench',
  };
  const cwd = join(home, 'shop');
  const env = { PATH: process.env.PATH, HOME: home, MUSTER_DATA_DIR: home, MUSTER_URL: url, MUSTER_TOKEN: token };

  async function time(command: string, args: string[], input = ''): Promise<number> {
    const began = performance.now();
    const child = spawn(command, args, { cwd, env, stdio: ['pipe', 'ignore', 'inherit'] });
    child.stdin.on('error', () => {}).end(input);
    await once(child, 'exit');
    return performance.now() - began;
  }
  const hook = (hook_event_name: string, fields: object): Promise<number> =>
    time(
      process.execPath,
      [PROGRAM, 'hook', 'claude-code'],
      JSON.stringify({ session_id: 'bench', cwd, hook_event_name, ...fields }),
    );

  try {
    mkdirSync(cwd);
    execFileSync('git', ['init', '--quiet'], { cwd, env });
    await hook('UserPromptSubmit', { prompt: 'Fix #42' });
    const [bare, before, after]: [number[], number[], number[]] = [[], [], []];
    for (let round = 0; round < rounds; round++) {
      const call = { tool_name: 'Bash', tool_input: { command: 'npm test 2>&1 | tail' }, tool_use_id: `call-${round}` };
      bare.push(await time(process.execPath, ['-e', '']));
      before.push(await hook('PreToolUse', call));
      writeFileSync(join(cwd, `file-${round % 10}.ts`), String(round));
      after.push(await hook('PostToolUse', { ...call, tool_response: { stdout: 'ok' } }));
    }
    const log = join(home, 'hooks.log');
    if (existsSync(log)) throw new Error(`The hook did not do all its work:\n${readFileSync(log, 'utf8')}`);
    const gitMs =
      (await time('sh', ['-c', `git --no-optional-locks ${STATUS_ARGS.join(' ')}\n`.repeat(rounds)])) / rounds;
    const [bareNodeMs, beforeToolMs, afterToolMs] = [median(bare), median(before), median(after)];
    const ratio = (Math.max(beforeToolMs, afterToolMs) - gitMs) / bareNodeMs;
    return { bareNodeMs, beforeToolMs, afterToolMs, gitMs, ratio, target: 2.2 };
  } finally {
    standIn.close();
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const cost = await measureHook();
  for (const [name, value] of Object.entries(cost)) console.log(name.padEnd(14), value.toFixed(2));
  console.log(cost.ratio <= cost.target ? 'Target met.' : 'Target missed.');
}
