import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findBinaries } from '@muster/db/launcher';
import { scratchFolder } from '../../../../testing/scratch.ts';

export const musterBin = fileURLToPath(new URL('../../../../dist/muster.cjs', import.meta.url));

// Found here, because a scratch HOME hides a Postgres that is only in the user's cache.
const postgresBin = findBinaries()?.folder;

export interface CliOptions {
  /** The scratch HOME; the data folder is its `data`. */
  home?: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
}

export interface CliResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningCli {
  child: ChildProcessWithoutNullStreams;
  /** Grows while the command runs. */
  output: { stdout: string; stderr: string };
  done: Promise<CliResult>;
}

/** Nothing of the developer's own settings or servers reaches the program under test. */
export function scratchEnv(home: string): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    MUSTER_DATA_DIR: join(home, 'data'),
    MUSTER_FORGE: 'off',
    MUSTER_PG_BIN: postgresBin,
  };
}

/** Starts the built program, and leaves its stdin open. */
export function spawnCli(args: string[], { home = scratchFolder(), cwd = home, env }: CliOptions = {}): RunningCli {
  const child = spawn(process.execPath, [musterBin, ...args], { cwd, env: { ...scratchEnv(home), ...env } });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {});
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export function runCli(args: string[], options: CliOptions = {}): Promise<CliResult> {
  const { child, done } = spawnCli(args, options);
  child.stdin.end(options.input);
  return done;
}
