import { setTimeout as sleep } from 'node:timers/promises';
import { queryOnce } from '@muster/db/testing';
import pg from 'pg';
import { type Program, until } from './rig/index.ts';
import { asOps, type World } from './world.ts';

/** Past the time after which Postgres ends a session that idles in a transaction. */
const LONG_FREEZE_MS = 17_000;
const LONG_FREEZE_ONE_IN = 12;
const CLOCK_FOLLOWS_MS = 1000;

/** It resolves once its cause is gone, and does not wait for Muster to recover. */
type Fault = (world: World) => Promise<unknown>;

const aWhile = ({ chance }: World): Promise<void> => sleep(chance.between(200, 2000));

async function kill(programs: Program[]): Promise<void> {
  await Promise.all(programs.map((program) => program.stop('SIGKILL').then(() => program.start())));
}

async function freeze(world: World, programs: Program[]): Promise<void> {
  const long = world.chance.between(0, LONG_FREEZE_ONE_IN) === 0;
  if (long) world.findings.count(`freezes of ${LONG_FREEZE_MS / 1000} s`);
  for (const program of programs) program.signal('SIGSTOP');
  await (long ? sleep(LONG_FREEZE_MS) : aWhile(world));
  for (const program of programs) program.signal('SIGCONT');
}

async function inTransaction(world: World, statement: string, hold: () => Promise<unknown>): Promise<void> {
  const session = new pg.Client(world.cluster.url).on('error', () => {});
  await session.connect();
  try {
    await session.query(`begin isolation level repeatable read; ${statement}`);
    await hold();
  } finally {
    await session.end();
  }
}

/** Strikes once a worker has taken a rebuild up. Nothing says which worker that is, so it strikes both. */
async function duringRebuild(world: World, strike: (workers: Program[]) => Promise<void>): Promise<void> {
  const { id } = await asOps<{ id: string }>(world, 'POST', '/v1/rebuilds', {});
  const delayMs = world.chance.between(0, 100);
  const session = new pg.Client(world.cluster.url);
  await session.connect();
  const rebuild = async (): Promise<{ state: string; held: boolean }> =>
    (await session.query('select state, held_until > now() as held from rebuilds where id = $1', [id])).rows[0];
  await until('the rebuild begins', () => rebuild().then(({ state, held }) => held || state !== 'running'));
  await sleep(delayMs);
  const [struck, { state }] = [strike(world.workers), await rebuild()];
  if (state === 'running') world.findings.count('rebuilds struck while running');
  await Promise.all([struck, session.end()]);
}

export const FAULTS: Record<string, Fault> = {
  'kill an API': ({ chance, apis }) => kill([chance.pick(apis)]),
  'freeze an API': (world) => freeze(world, [world.chance.pick(world.apis)]),
  'kill a worker': ({ chance, workers }) => kill([chance.pick(workers)]),
  'freeze a worker': (world) => freeze(world, [world.chance.pick(world.workers)]),
  'kill a rebuild': (world) => duringRebuild(world, kill),
  'freeze a rebuild': (world) => duringRebuild(world, (workers) => freeze(world, workers)),
  'restart Postgres': ({ cluster }) => cluster.restart('fast'),
  'restart Postgres in immediate mode': ({ cluster }) => cluster.restart('immediate'),
  'kill Postgres': ({ cluster }) => cluster.restart('kill'),

  async 'drop connections'({ relays, chance }) {
    for (let cuts = 0; cuts < 5; cuts++) {
      relays.postgres.cut();
      relays.redis.cut();
      await sleep(chance.between(20, 300));
    }
  },

  async 'silence connections'(world) {
    world.relays.postgres.silence();
    await aWhile(world);
  },

  async 'fill the disk'(world) {
    const { host, cluster, chance } = world;
    await host.withFullDisk(async () => {
      // Without room for the next segment of its write-ahead log, Postgres stops. Otherwise only some writes fail.
      if (chance.pick([true, false])) await queryOnce(cluster.url, 'select pg_switch_wal()').catch(() => {});
      await aWhile(world);
    });
    await until('Postgres is back', () => queryOnce(cluster.url, 'select 1'));
  },

  async "jump Postgres's clock"(world) {
    world.host.setClock(world.chance.pick(['+1d', '-1d']));
    await sleep(CLOCK_FOLLOWS_MS);
    await aWhile(world);
    world.host.setClock('+0');
    await sleep(CLOCK_FOLLOWS_MS);
  },

  async 'fail over to a standby'(world) {
    const standby = await world.cluster.addStandby(world.standbyIsSynchronous);
    if (!world.standbyIsSynchronous) await standby.fallBehind();
    await aWhile(world);
    await world.cluster.failOver(standby);
    world.cluster = standby;
    world.relays.postgres.admit(standby.url);
  },

  async 'restart Redis empty'(world) {
    await world.redis.program.stop('SIGKILL');
    await aWhile(world);
    await world.redis.program.start();
  },

  'hold a long transaction': (world) =>
    inTransaction(world, 'select pg_current_xact_id(), count(*) from log_heads', () =>
      sleep(world.chance.between(2000, 4000)),
    ),

  async 'dump and restore'(world) {
    world.relays.postgres.refuse();
    world.cluster = await world.cluster.moveByDump();
    world.relays.postgres.admit(world.cluster.url);
  },
};
