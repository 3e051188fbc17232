import { execFile } from 'node:child_process';
import { queryOnce } from '@muster/db/testing';
import { readStatus } from './reader.ts';
import { MUSTER_BIN, until } from './rig/index.ts';
import { asOps, WORKSPACE, type World } from './world.ts';
import { DEPLOY_EVERY, EVENTS_A_REPORT, type Writer } from './writer.ts';

/** Read from Postgres itself, over the whole log: a later fault could lose what an earlier round stored. */
async function checkLog({ cluster, findings }: World, writers: Writer[]): Promise<void> {
  const [log] = await queryOnce(
    cluster.url,
    'select count(*)::int, min(position)::int, max(position)::int, (select position::int from log_heads) as head from events',
  );
  findings.require(
    log?.min === 1 && log.max === log.count && log.head === log.count,
    `the log has a gap: ${JSON.stringify(log)}`,
  );

  const agents = await queryOnce(
    cluster.url,
    `select instance_id, count(*)::int as stored, count(*) filter (where id <> due)::int as misplaced,
       (select count(*)::int from messages m where m.instance_id = own.instance_id) as bodies
     from (
       select instance_id, id, n / ${EVENTS_A_REPORT} + 1 || '.' || n % ${EVENTS_A_REPORT} as due
       from (select instance_id, id, row_number() over (partition by instance_id order by position) - 1 as n
             from events where type <> 'agent.registered') numbered
     ) own group by instance_id`,
  );
  for (const { instanceId, acknowledged } of writers) {
    const { stored, misplaced, bodies } = agents.find((row) => row.instance_id === instanceId) ?? {};
    const due = acknowledged * EVENTS_A_REPORT;
    findings.require(
      stored === due && misplaced === 0 && bodies === acknowledged,
      `${instanceId} had ${due} events acknowledged; the log holds ${stored}, ${misplaced} of them out of place`,
    );
  }
}

function checkReplay({ cluster, findings }: World): Promise<void> {
  const [args, env] = [[MUSTER_BIN, 'verify', '--workspace', WORKSPACE], { DATABASE_URL: cluster.url }];
  return new Promise((resolve) =>
    execFile(process.execPath, args, { env }, (error, stdout, stderr) =>
      resolve(findings.require(!error, `the rows differ from a replay: ${(stdout + stderr).slice(0, 500)}`)),
    ),
  );
}

async function awaitRebuilds(world: World): Promise<void> {
  const rebuilds = await until('the rebuilds end', async () => {
    const { rebuilds } = await asOps<{ rebuilds: { state: string; error?: string }[] }>(world, 'GET', '/v1/rebuilds');
    return rebuilds.every(({ state }) => state !== 'running') && rebuilds;
  });
  for (const { state, error } of rebuilds) world.findings.require(state === 'done', `a rebuild ${state}: ${error}`);
}

/** A notice may come twice, under one id, where a worker died between sending and recording it. */
export async function checkNotices({ receiver, findings }: World, writers: Writer[]): Promise<void> {
  const due = writers.reduce((total, { acknowledged }) => total + Math.floor(acknowledged / DEPLOY_EVERY), 0);
  const bodiesById = (): Map<string | undefined, string> =>
    new Map(receiver.received.map(({ headers, body }) => [headers['webhook-id'], body]));
  await until('every act is told', () => bodiesById().size >= due).catch(() => {});
  const notices = [...bodiesById().values()].map((body) => JSON.parse(body));
  const acts = new Set(notices.filter(({ type }) => type === 'act.irreversible').map(({ data }) => data.position));
  const others = notices.filter(({ type }) => type !== 'act.irreversible').map(({ text }) => ` ${text}`);
  findings.require(
    notices.length === due && acts.size === due,
    `${due} irreversible acts made ${notices.length} webhook notices, about ${acts.size} acts.${others.join('')}`,
  );
  findings.count('webhook notices', notices.length);
  findings.count('webhook notices repeated under the same id', receiver.received.length - notices.length);
}

/** With the writers at rest, and nothing but Muster to repair anything. */
export async function checkRound(world: World, writers: Writer[]): Promise<void> {
  for (const { name, alive, output } of [...world.apis, ...world.workers])
    world.findings.require(alive, `${name} ended by itself: ${output.slice(-1000)}`);
  await checkLog(world, writers);
  if (world.findings.violations.length > 0) return;
  for (const api of world.apis)
    await until(`${api.name} is current`, async () => (await readStatus(world, api, writers)) === 'complete');
  await awaitRebuilds(world);
  await checkReplay(world);
}
