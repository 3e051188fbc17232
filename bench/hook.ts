import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Server } from '../packages/pilot/src/delivery/locate.ts';
import { quoteForShell } from '../packages/pilot/src/evidence/shell/arguments.ts';
import { readText } from '../packages/pilot/src/system/files.ts';

/** Medians, in milliseconds. */
export interface HookCost {
  bareNodeMs: number;
  hooks: { name: string; ms: number; gitRuns: number; gitMs: number }[];
  /** The most that a hook may take, git's time aside, over a bare start. */
  target: number;
}

const COMMAND = { tool_name: 'Bash', tool_input: { command: 'npm test 2>&1 | tail' } };
const READ = { tool_name: 'Read', tool_input: { file_path: 'file-0.ts' } };

/** One round, in order. The command changes a file. */
const HOOKS = [
  { name: 'before a command', payload: { hook_event_name: 'PreToolUse', ...COMMAND } },
  { name: 'after a command', payload: { hook_event_name: 'PostToolUse', ...COMMAND, tool_response: { stdout: 'ok' } } },
  { name: 'before a tool that reads', payload: { hook_event_name: 'PreToolUse', ...READ } },
  { name: 'after a tool that reads', payload: { hook_event_name: 'PostToolUse', ...READ, tool_response: {} } },
];

const PROGRAM = fileURLToPath(new URL('../dist/muster.cjs', import.meta.url));

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Those in one of git's own traces, without the ones that git started itself. */
function gitCommandsIn(trace: string): string[][] {
  const lines = readText(trace)?.trim().split('\n') ?? [];
  const events = lines.map((line): { event: string; sid: string; argv: string[] } => JSON.parse(line));
  return events.filter(({ event, sid }) => event === 'start' && !sid.includes('/')).map(({ argv }) => argv);
}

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

  async function time(command: string, args: string[], input = '', moreEnv = {}): Promise<number> {
    const began = performance.now();
    const child = spawn(command, args, { cwd, env: { ...env, ...moreEnv }, stdio: ['pipe', 'ignore', 'inherit'] });
    child.stdin.on('error', () => {}).end(input);
    await once(child, 'exit');
    return performance.now() - began;
  }
  const hook = (fields: object, moreEnv?: object): Promise<number> =>
    time(
      process.execPath,
      [PROGRAM, 'hook', 'claude-code'],
      JSON.stringify({ session_id: 'bench', cwd, ...fields }),
      moreEnv,
    );
  /** With `traced`, git logs what each hook asks of it. */
  async function playRound(round: number, traced = false): Promise<number[]> {
    const times: number[] = [];
    for (const { name, payload } of HOOKS) {
      if (name === 'after a command') writeFileSync(join(cwd, `file-${round % 10}.ts`), String(round));
      const call = { ...payload, tool_use_id: `${payload.tool_name}-${round}` };
      times.push(await hook(call, traced ? { GIT_TRACE2_EVENT: join(home, name) } : {}));
    }
    return times;
  }
  /** Runs again, from a shell, the git commands that a traced hook ran. */
  async function timeGitOf(name: string): Promise<{ gitRuns: number; gitMs: number }> {
    const lines = gitCommandsIn(join(home, name)).map((argv) => `${argv.map(quoteForShell).join(' ')}\n`);
    const gitMs = lines.length === 0 ? 0 : (await time('sh', ['-c', lines.join('').repeat(rounds)])) / rounds;
    return { gitRuns: lines.length, gitMs };
  }

  try {
    mkdirSync(cwd);
    execFileSync('git', ['init', '--quiet'], { cwd, env });
    await hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Fix #42' });
    const bare: number[] = [];
    const played: number[][] = [];
    for (let round = 0; round < rounds; round++) {
      bare.push(await time(process.execPath, ['-e', '']));
      played.push(await playRound(round));
    }
    await playRound(rounds, true);
    const log = join(home, 'hooks.log');
    if (existsSync(log)) throw new Error(`The hook did not do all its work:\n${readFileSync(log, 'utf8')}`);
    const hooks: HookCost['hooks'] = [];
    for (const [index, { name }] of HOOKS.entries())
      hooks.push({ name, ms: median(played.map((times) => times[index] ?? Number.NaN)), ...(await timeGitOf(name)) });
    return { bareNodeMs: median(bare), hooks, target: 2.2 };
  } finally {
    standIn.close();
    rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { bareNodeMs, hooks, target } = await measureHook({ rounds: Number(process.argv[2]) || undefined });
  console.log(`A bare Node start takes ${bareNodeMs.toFixed(1)} ms. The target is ${target} times that.`);
  for (const { name, ms, gitRuns, gitMs } of hooks) {
    const git = `${gitMs.toFixed(1)} ms in ${gitRuns} runs of git`;
    console.log(
      `A hook ${name}: ${ms.toFixed(1)} ms, less ${git}, is ${((ms - gitMs) / bareNodeMs).toFixed(2)} times.`,
    );
  }
}
