import { execFile } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { requireBinaries } from './binaries.ts';

export interface ToolCall {
  /** Of the Postgres whose tool it must be. */
  major?: number;
  /** The database. It goes by the environment, since others can read a command line. */
  url?: string;
  signal?: AbortSignal;
}

/** Gives what the tool printed, or throws its complaint. */
export async function runClientTool(
  tool: 'pg_dump' | 'pg_restore' | 'pg_basebackup',
  args: string[],
  { major, url, signal }: ToolCall = {},
): Promise<string> {
  // The folder found may hold only links to the server's programs.
  const program = join(dirname(realpathSync(join(requireBinaries(major).folder, 'initdb'))), tool);
  if (!existsSync(program)) throw new Error(`${program} is missing. Install Postgres's client programs.`);
  const { hostname, port, username, password, pathname } = new URL(url ?? 'postgres:');
  const server = url && {
    PGHOST: hostname,
    PGPORT: port,
    PGUSER: username,
    PGPASSWORD: password,
    PGDATABASE: pathname.slice(1),
  };
  const env = { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH, LC_ALL: 'C', ...server };
  try {
    return (await promisify(execFile)(program, args, { env, signal, maxBuffer: 2 ** 28 })).stdout;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(
      stderr
        ?.trim()
        .split('\n')[0]
        ?.replace(/^\w+: error: /, '') || message,
    );
  }
}
