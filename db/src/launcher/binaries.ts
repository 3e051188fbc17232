import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { type Account, isRoot, postgresAccount } from './account.ts';

export const OLDEST_POSTGRES = 15;

export interface Binaries {
  folder: string;
  major: number;
}

/** Root's own cache lies in a home that the account running Postgres cannot enter. */
export const cacheFolder = (): string => (isRoot() ? '/var/cache/muster' : envPaths('muster', { suffix: '' }).cache);

function binFoldersIn(parent: string, name: RegExp): string[] {
  const children = existsSync(parent) ? readdirSync(parent).filter((child) => name.test(child)) : [];
  return children
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((child) => join(parent, child, 'bin'));
}

function usualFolders(): string[] {
  return [
    ...(process.env.PATH ?? '').split(delimiter).filter(Boolean),
    ...binFoldersIn('/usr/lib/postgresql', /^\d+$/),
    ...binFoldersIn('/usr', /^pgsql-\d+$/),
    ...['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'].flatMap((prefix) =>
      binFoldersIn(join(prefix, 'opt'), /^postgresql(@\d+)?$/),
    ),
    ...['/Applications', join(homedir(), 'Applications')].flatMap((applications) =>
      binFoldersIn(join(applications, 'Postgres.app/Contents/Versions'), /^\d+$/),
    ),
    ...binFoldersIn(cacheFolder(), /^postgres-\d+$/),
  ];
}

function majorIn(folder: string, account: Account | undefined): number | undefined {
  if (!existsSync(join(folder, 'initdb'))) return undefined;
  const { stdout } = spawnSync(join(folder, 'postgres'), ['--version'], { ...account, cwd: '/', encoding: 'utf8' });
  return Number(/\(PostgreSQL\) (\d+)/.exec(stdout ?? '')?.[1]) || undefined;
}

/** The first Postgres that runs. An existing cluster opens only with the `major` version that made it. */
export function findBinaries(major?: number, account = postgresAccount()): Binaries | undefined {
  const suits = (found: number): boolean => (major ? found === major : found >= OLDEST_POSTGRES);
  const chosen = process.env.MUSTER_PG_BIN;
  for (const folder of (chosen ? [chosen] : usualFolders()).map((path) => resolve(path))) {
    const found = majorIn(folder, account);
    if (found && suits(found)) return { folder, major: found };
    if (!chosen) continue;
    const cause = found
      ? `holds Postgres ${found}, and ${major ? `the data folder needs ${major}` : `Muster needs ${OLDEST_POSTGRES} or later`}`
      : `has no \`initdb\` and \`postgres\` that ${account ? `user ${account.uid}` : 'you'} can run`;
    throw new Error(`MUSTER_PG_BIN is ${folder}, which ${cause}. Correct it, or unset it and run \`muster setup\`.`);
  }
  return undefined;
}

export function requireBinaries(major: number | undefined, account = postgresAccount()): Binaries {
  const binaries = findBinaries(major, account);
  if (binaries) return binaries;
  throw new Error(
    major
      ? `The data folder was made by Postgres ${major}, which is not installed. Run \`muster setup\`, or set MUSTER_PG_BIN.`
      : `Postgres ${OLDEST_POSTGRES} or later is not installed. Run \`muster setup\`, or set DATABASE_URL.`,
  );
}
