import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { type Account, postgresAccount, spawnOnFolder } from './account.ts';
import { requireBinaries } from './binaries.ts';

export interface Cluster {
  folder: string;
  binFolder: string;
  account: Account | undefined;
  logFile: string;
  urlFile: string;
}

export const clusterFolder = (dataDir: string): string => join(dataDir, 'postgres');
export const urlFile = (dataDir: string): string => join(dataDir, 'postgres.url');

// Durability stays at Postgres's defaults. The log is terse because a statement or its detail can quote agents' text.
const SETTINGS = `
max_connections = 300
jit = off
timezone = 'UTC'
log_checkpoints = off
log_error_verbosity = terse
log_min_error_statement = panic
`;

/** The version of Postgres that made the data folder's cluster, if it has one. */
export function clusterMajor(dataDir: string): number | undefined {
  const file = join(clusterFolder(dataDir), 'PG_VERSION');
  return fs.existsSync(file) ? Number.parseInt(fs.readFileSync(file, 'utf8'), 10) : undefined;
}

export function readUrl(file: string): URL {
  try {
    return new URL(fs.readFileSync(file, 'utf8').trim());
  } catch (error) {
    throw new Error(`${file} holds the database's password and cannot be read (${(error as Error).message}).`);
  }
}

export function writeUrl(file: string, url: string): void {
  fs.writeFileSync(`${file}.new`, `${url}\n`, { mode: 0o600, flush: true });
  fs.renameSync(`${file}.new`, file);
}

export function lastComplaint({ logFile }: Cluster): string {
  const lines = fs.readFileSync(logFile, 'utf8').trim().split('\n');
  const line = lines.findLast((candidate) => /FATAL|PANIC|error:/.test(candidate)) ?? lines.at(-1);
  return `${line?.replace(/^.*?(FATAL|PANIC|error):\s+/, '')}. See ${logFile}.`;
}

export async function prepareCluster(dataDir: string): Promise<Cluster> {
  const folder = clusterFolder(dataDir);
  const major = clusterMajor(dataDir);
  const account = postgresAccount(folder);
  const binFolder = requireBinaries(major, account).folder;
  const cluster = { folder, binFolder, account, logFile: join(dataDir, 'postgres.log'), urlFile: urlFile(dataDir) };
  fs.writeFileSync(cluster.logFile, '', { mode: 0o600 });
  if (!major) await createCluster(dataDir, cluster);
  // A folder restored from a backup often comes back as root's, or readable by all; Postgres refuses both.
  if (account && fs.statSync(folder).uid !== account.uid) handOver(folder, account);
  fs.chmodSync(folder, 0o700);
  return cluster;
}

function handOver(folder: string, { uid, gid }: Account): void {
  for (const entry of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    fs.lchownSync(join(folder, entry), uid, gid);
  }
  fs.chownSync(folder, uid, gid);
}

/** Builds the cluster aside and renames it, so that an interrupted first start leaves no half of one. */
async function createCluster(dataDir: string, cluster: Cluster): Promise<void> {
  for (const abandoned of fs.readdirSync(dataDir).filter((name) => name.startsWith('postgres.initdb-'))) {
    fs.rmSync(join(dataDir, abandoned), { recursive: true, force: true, maxRetries: 10 });
  }
  const staging = fs.mkdtempSync(join(dataDir, 'postgres.initdb-'));
  const output = fs.openSync(cluster.logFile, 'a');
  try {
    const password = randomBytes(24).toString('hex');
    fs.writeFileSync(join(staging, 'password'), password);
    if (cluster.account) handOver(staging, cluster.account);
    const args = (at: string): string[] => [
      `--pgdata=${at}/data`,
      `--pwfile=${at}/password`,
      '--username=muster',
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      // Byte order survives a libc upgrade; the UTF-8 ctype lets a search ignore case beyond ASCII.
      '--locale=C',
      `--lc-ctype=${process.platform === 'linux' ? 'C.UTF-8' : 'en_US.UTF-8'}`,
    ];
    const initdb = spawnOnFolder(join(cluster.binFolder, 'initdb'), staging, args, { ...cluster, output });
    const [code] = await once(initdb, 'exit');
    if (code !== 0) throw new Error(`Postgres could not create its cluster: ${lastComplaint(cluster)}`);
    fs.appendFileSync(join(staging, 'data', 'postgresql.conf'), SETTINGS);
    writeUrl(cluster.urlFile, `postgres://muster:${password}@127.0.0.1/postgres`);
    fs.renameSync(join(staging, 'data'), cluster.folder);
  } finally {
    fs.closeSync(output);
    fs.rmSync(staging, { recursive: true, force: true });
  }
}
