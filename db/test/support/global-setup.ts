import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { migrate } from '../../src/index.ts';
import { type LocalPostgres, startLocalPostgres } from '../../src/launcher/index.ts';
import { createDatabase, queryOnce } from './index.ts';

async function inContainer(): Promise<LocalPostgres | undefined> {
  const sockets = ['/var/run/docker.sock', join(homedir(), '.docker/run/docker.sock')];
  if (!process.env.DOCKER_HOST && !sockets.some(existsSync)) return undefined;
  const { getContainerRuntimeClient } = await import('testcontainers');
  if (!(await getContainerRuntimeClient().catch(() => undefined))) return undefined;
  const { PostgreSqlContainer } = await import('@testcontainers/postgresql');
  const container = await new PostgreSqlContainer('postgres:18')
    .withCommand(['postgres', '-c', 'max_connections=300', '-c', 'fsync=off'])
    .start();
  return { url: container.getConnectionUri(), stop: async () => void (await container.stop()) };
}

async function launched(): Promise<LocalPostgres> {
  const dataDir = mkdtempSync(join(tmpdir(), 'muster-test-'));
  process.once('exit', () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 }));
  const postgres = await startLocalPostgres(dataDir);
  // Tests that crash Postgres start a cluster of their own.
  await queryOnce(postgres.url, 'ALTER SYSTEM SET fsync = off');
  await queryOnce(postgres.url, 'SELECT pg_reload_conf()');
  return postgres;
}

/** One Postgres for the whole run: DATABASE_URL, else a container where Docker answers, else the launcher's. */
export default async function setup(): Promise<() => Promise<void>> {
  const given = process.env.DATABASE_URL;
  const server = given ? { url: given, stop: async () => {} } : ((await inContainer()) ?? (await launched()));
  process.env.MUSTER_TEST_SERVER = server.url;
  const template = await createDatabase(server.url);
  await migrate(template.url);
  process.env.MUSTER_TEST_TEMPLATE = new URL(template.url).pathname.slice(1);
  return () => template.drop().finally(server.stop);
}
