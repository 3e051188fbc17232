import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createTestDatabase } from '@muster/db/testing';
import { type LocalFile, localFilePath, readLocalFile } from '@muster/pilot';
import { onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../../../../testing/scratch.ts';
import { type Api, apiOf } from './api.ts';
import { type CliOptions, type CliResult, type RunningCli, runCli, spawnCli } from './cli.ts';

export interface ServeOptions {
  /** Give an earlier server's `home` to start it again. */
  home?: string;
  /** Use the launcher's cluster in the data folder, which is slower than a test database but outlives `stop`. */
  ownCluster?: boolean;
  /** With DATABASE_URL, that database is used and left as it is. */
  env?: NodeJS.ProcessEnv;
  args?: string[];
}

export interface TestMuster extends LocalFile, Api {
  home: string;
  dataDir: string;
  /** Absent with `ownCluster`. */
  databaseUrl: string | undefined;
  server: RunningCli;
  cli(args: string[], options?: CliOptions): Promise<CliResult>;
  spawn(args: string[], options?: CliOptions): RunningCli;
  /** Gives the server's exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts the built `muster serve` on a free port. */
export async function serveMuster({
  home = scratchFolder(),
  ownCluster,
  env: extra,
  args = [],
}: ServeOptions = {}): Promise<TestMuster> {
  const database = ownCluster || extra?.DATABASE_URL ? undefined : await createTestDatabase();
  const env = { DATABASE_URL: database?.url, ...extra };
  const dataDir = join(home, 'data');
  const written = () => statSync(localFilePath(dataDir), { throwIfNoEntry: false })?.mtimeMs;
  const earlierWrite = written();
  const server = spawnCli(['serve', '--port', '0', ...args], { home, env });

  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    server.child.kill(signal);
    const { code } = await server.done;
    await database?.drop();
    return code;
  }

  const settled = () => server.child.exitCode !== null || written() !== earlierWrite;
  const inTime = await vi.waitUntil(settled, { timeout: 50_000, interval: 20 }).catch(() => false);
  const local = readLocalFile(dataDir);
  if (!inTime || !local || server.child.exitCode !== null) {
    await stop('SIGKILL');
    throw new Error(`muster serve did not start:\n${server.output.stderr}`);
  }

  const within = (options?: CliOptions) => ({ home, ...options, env: { ...env, ...options?.env } });
  return {
    ...local,
    ...apiOf(local),
    home,
    dataDir,
    databaseUrl: env.DATABASE_URL,
    server,
    cli: (args, options) => runCli(args, within(options)),
    spawn: (args, options) => spawnCli(args, within(options)),
    stop,
  };
}

/** A server that has run and stopped. It starts again on another port. */
export async function stoppedMuster() {
  const database = await createTestDatabase();
  onTestFinished(database.drop);
  const env = { DATABASE_URL: database.url };
  const muster = await serveMuster({ env });
  await muster.stop();
  return { ...muster, startAgain: () => serveMuster({ home: muster.home, env }) };
}
