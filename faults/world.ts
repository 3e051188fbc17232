import { migrate, type WorkspaceAccess } from '@muster/db';
import { queryOnce } from '@muster/db/testing';
import type { Chance } from './chance.ts';
import { call } from './client.ts';
import type { Findings } from './findings.ts';
import {
  addWorkspace,
  Cluster,
  type Deployment,
  deploy,
  type Host,
  Receiver,
  type Redis,
  Relay,
  startRedis,
  until,
} from './rig/index.ts';

/** Every agent's settings, so that a clock that is a day ahead stalls nobody. */
export const PATIENT = { stallAfterSeconds: 7 * 86_400, offlineAfterSeconds: 7 * 86_400 };

export const WORKSPACE = 'faults';

/** Two APIs and two workers on a Postgres and a Redis of their own, each behind a relay. */
export interface World extends Deployment {
  host: Host;
  /** False only to show what an asynchronous standby loses. */
  standbyIsSynchronous: boolean;
  cluster: Cluster;
  redis: Redis;
  relays: { postgres: Relay; redis: Relay };
  receiver: Receiver;
  access: WorkspaceAccess;
  findings: Findings;
  chance: Chance;
}

export interface Setup extends Pick<World, 'findings' | 'chance' | 'host' | 'standbyIsSynchronous'> {
  /** SQL to run before Muster starts. */
  plant?: string;
  /** Without it the queue is on Postgres, as under `muster serve`. */
  usesRedis: boolean;
}

export async function inWorld(
  { plant, usesRedis, ...given }: Setup,
  use: (world: World) => Promise<void>,
): Promise<void> {
  const redis = await startRedis();
  const cluster = await Cluster.start(given.host.disk);
  const [receiver, relays] = [
    await Receiver.start(),
    { postgres: await Relay.to(cluster.url), redis: await Relay.to(redis.url) },
  ];
  let world: World | undefined;
  try {
    await migrate(cluster.url);
    if (plant) await queryOnce(cluster.url, plant);
    const access = await addWorkspace(cluster.url, WORKSPACE);
    const services = { DATABASE_URL: relays.postgres.url, REDIS_URL: usesRedis ? relays.redis.url : undefined };
    const deployment = await deploy(services, { apis: 2, workers: 2 });
    world = { ...deployment, cluster, redis, relays, receiver, access, ...given };
    await asOps(world, 'PUT', '/v1/webhook', { url: receiver.url });
    await use(world);
  } finally {
    await Promise.all([world?.stop(), redis.program.stop()]);
    for (const server of [receiver, relays.postgres, relays.redis]) server.close();
    await (world?.cluster ?? cluster).remove();
  }
}

/** Asks until an API says yes. */
export function asOps<Body>(world: World, method: string, route: string, sent?: unknown): Promise<Body> {
  return until(`${method} ${route} succeeds`, async () => {
    for (const api of world.apis) {
      const reply = await call<Body>(api, world.access.opsToken, method, route, sent);
      if (reply && reply.status < 300) return reply.body;
    }
  });
}
