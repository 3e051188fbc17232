import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { Cluster, Program, Relay } from '../../faults/rig/index.ts';
import { musterForTest, scratchFolder, start } from '../../testing/index.ts';
import { onPath, testWith } from '../../testing/programs.ts';
import { DatabaseUnavailable, migrate, openDatabase, openReceiver, openSender, requireWritable } from '../src/index.ts';
import { createDatabase, queryOnce } from './support/index.ts';

// A cluster of its own, since roles and TLS belong to a whole server.
let cluster: Cluster;
beforeAll(async () => {
  cluster = await Cluster.start();
  await queryOnce(cluster.url, 'alter system set fsync = off');
  await queryOnce(cluster.url, `select pg_reload_conf(); create role app login password 'app'`);
});
afterAll(() => cluster.remove());

/** A new database, and its URL for a role that is no superuser and does not own it. */
async function hosted(preparation = '') {
  const { url } = await createDatabase(cluster.url);
  const admin = (statement: string) => queryOnce(url, statement.replaceAll('DB', new URL(url).pathname.slice(1)));
  await admin(preparation);
  return { admin, url: Object.assign(new URL(url), { username: 'app', password: 'app' }).href };
}

function open(url: string) {
  const db = openDatabase(url);
  onTestFinished(() => db.destroy());
  return db;
}

/** Writes through two APIs at once, reads the status, and passes a job through the queue. */
async function expectToWork(databaseUrl: string) {
  await migrate(databaseUrl);
  const muster = await musterForTest({ databaseUrl, apis: 2 });
  const { instanceId, token } = await muster.register('Shop');
  const runs = Array.from({ length: 40 }, (_, index) => index);
  await Promise.all(
    runs.map((run) =>
      muster
        .via(run % 2)
        .agent(instanceId, token)
        .report(start(`r${run}`)),
    ),
  );
  expect(await muster.lead.see('Shop')).toMatchObject({ activity: 'working' });
  expect((await muster.allEvents()).at(-1).recordedAt).toMatch(/^\d{4}-/);
  expect((await muster.http('GET', '/readyz')).status).toBe(200);

  const [queues, handle] = [{ databaseUrl, onError: () => {} }, vi.fn(async () => {})];
  const [sender, receiver] = [await openSender('test', queues), await openReceiver('test', queues, handle)];
  await sender.add('job');
  await vi.waitFor(() => expect(handle).toHaveBeenCalledWith('job'), { timeout: 10_000 });
  await Promise.all([sender.close(), receiver.close()]);
}

test("an ordinary role works beside another program's migrations, and under other defaults", async () => {
  const { url, admin } = await hosted(`
    create table public.migrations (id int, batch int); grant select on public.migrations to app;
    create schema storage; create table storage.migrations (id int); grant usage on schema storage to app;
    create schema hidden; create table hidden.migrations_lock (id serial);
    alter database DB set default_transaction_isolation = 'repeatable read';
    alter database DB set datestyle = 'German'; alter database DB set extra_float_digits = -5`);
  await expect(migrate(url)).rejects.toThrow(
    /public.migrations belongs to another program.*CREATE SCHEMA AUTHORIZATION app/,
  );
  await admin('create schema authorization app');
  await expect(migrate(url)).rejects.toThrow('CREATE SCHEMA bullmq AUTHORIZATION app');
  await migrate(url, { queueOnRedis: true });
  await admin('create schema bullmq authorization app');
  await expectToWork(url);
});

test('a role that may create nothing, and a database that is read-only, are named', async () => {
  const { url, admin } = await hosted();
  await expect(migrate(url)).rejects.toThrow('may not create tables in the schema public');
  await admin('alter database DB set default_transaction_read_only = on');
  await expect(requireWritable(open(url))).rejects.toThrow('Postgres is read-only');
});

const pgbouncer = onPath('pgbouncer', '../sbin/pgbouncer');

async function pooled(url: string, mode: string, wantedPort?: number) {
  const [folder, port] = [scratchFolder(), wantedPort ?? (await getPort({ host: '127.0.0.1' }))];
  chmodSync(folder, 0o755);
  writeFileSync(join(folder, 'users'), '"app" "app"\n');
  const settings = [
    `[databases]\n* = host=127.0.0.1 port=${new URL(url).port}\n[pgbouncer]`,
    `listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = scram-sha-256`,
    `auth_file = ${folder}/users\npool_mode = ${mode}\ndefault_pool_size = 50`,
    process.getuid?.() === 0 ? 'user = nobody' : '',
  ];
  writeFileSync(join(folder, 'ini'), settings.join('\n'));
  const program = new Program('PgBouncer', [pgbouncer as string, join(folder, 'ini')], {}, /process up/);
  await program.start();
  onTestFinished(async () => void (await program.stop()));
  return { url: Object.assign(new URL(url), { port }).href, port, stop: () => program.stop() };
}

testWith('pgbouncer', pgbouncer)(
  'PgBouncer works in session mode, and is refused by name in transaction mode',
  async () => {
    const { url } = await hosted('alter database DB owner to app');
    const { url: shared } = await pooled(url, 'transaction');
    await expect(migrate(shared)).rejects.toThrow(/transaction mode.*pool_mode = session/);
    expect(await queryOnce(shared, 'show statement_timeout')).toEqual([{ statement_timeout: '0' }]);
    await expectToWork((await pooled(url, 'session')).url);
  },
);

testWith('pgbouncer', pgbouncer)('a pooler that comes back in transaction mode is refused by name', async () => {
  const { url } = await hosted();
  const first = await pooled(url, 'session');
  await expect(migrate(first.url.replace(':app@', ':wrong@'))).rejects.toThrow('refused the role or its password');
  const db = open(first.url);
  await sql`select 1`.execute(db);
  await first.stop();
  await pooled(url, 'transaction', first.port);
  await expect(sql`select 1`.execute(db)).rejects.toThrow('transaction mode');
});

test("a missing password, and a role that may not read another's tables, are named", async () => {
  const { url, admin } = await hosted();
  const nameless = url.replace(':app@', '@');
  const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
  const before = sockets();
  await expect(migrate(nameless)).rejects.toThrow('asks for a password');
  await vi.waitFor(() => expect(sockets()).toBeLessThanOrEqual(before));
  await admin('create table migrations (name text, timestamp text)');
  await expect(migrate(url)).rejects.toThrow("may not read Muster's tables");
});

testWith('openssl')('each sslmode treats a private authority as psql does', async () => {
  const answers = (query: string, hostname = '127.0.0.1') =>
    sql<{ ssl: boolean }>`select ssl from pg_stat_ssl where pid = pg_backend_pid()`
      .execute(open(`${Object.assign(new URL(cluster.url), { hostname })}?${query}`))
      .then(
        ({ rows }) => rows[0]?.ssl,
        (error) => error.message,
      );
  expect(await answers('sslmode=require')).toContain('offers no TLS');

  const data = join(cluster.folder, 'postgres');
  const certify = (name: string, ...rest: string[]) =>
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'ec',
        '-pkeyopt',
        'ec_paramgen_curve:P-256',
        '-nodes',
        '-subj',
        `/CN=${name}`,
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.crt`,
        ...rest,
      ],
      { cwd: data, stdio: 'pipe' },
    );
  certify('authority');
  certify('stranger');
  certify('server', '-CA', 'authority.crt', '-CAkey', 'authority.key', '-addext', 'subjectAltName=DNS:localhost');
  for (const file of ['server.key', 'server.crt']) chownSync(join(data, file), statSync(data).uid, statSync(data).gid);
  await queryOnce(cluster.url, 'alter system set ssl = on');
  await queryOnce(cluster.url, 'select pg_reload_conf()');

  const trusting = (name: string) => `sslrootcert=${encodeURIComponent(join(data, `${name}.crt`))}`;
  await vi.waitFor(async () => expect(await answers('sslmode=require')).toBe(true), { timeout: 10_000 });
  expect(await answers(`sslmode=verify-ca&${trusting('authority')}`)).toBe(true);
  expect(await answers(`sslmode=verify-full&${trusting('authority')}`, 'localhost')).toBe(true);
  expect(await answers(`sslmode=verify-full&${trusting('authority')}`)).toContain('another host name');
  for (const doubting of [
    'sslmode=verify-full',
    'sslmode=verify-ca',
    `sslmode=require&${trusting('stranger')}`,
    'sslmode=require&sslrootcert=system',
  ])
    expect(await answers(doubting)).toContain('Put sslrootcert=FILE');
  expect(await answers(`sslmode=verify-ca&${trusting('absent')}`)).toContain(
    'certificate or key for Postgres is missing',
  );
  expect(await migrate(`${(await hosted('alter database DB owner to app')).url}?sslmode=require`)).not.toEqual([]);
});

test('a connection that goes silent is dropped with its locks, and a slow query is left alone', async () => {
  const relay = await Relay.to(cluster.url);
  onTestFinished(() => relay.close());
  const [db, slow] = [open(relay.url), sql`select pg_sleep(4)`.execute(open(cluster.url))];
  const cutOff = db.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(1)`.execute(transaction);
    await sql`select 'on another connection'`.execute(db);
    relay.silence();
    await sql`select 1`.execute(transaction);
  });
  await expect(cutOff).rejects.toThrow(DatabaseUnavailable);
  await sql`select pg_advisory_xact_lock(1)`.execute(db);
  await slow;
});
