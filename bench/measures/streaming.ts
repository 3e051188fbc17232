import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { encodeRequest, sendOnce, withConnection } from '../harness/connection.ts';
import { contentOf, type Muster } from '../harness/muster.ts';
import type { Outcome, Row } from '../harness/outcome.ts';
import type { Stage } from '../harness/stage.ts';
import { median, percentile } from '../harness/statistics.ts';
import { loggedTeam } from './team.ts';

const PROGRAM = fileURLToPath(new URL('../../dist/muster.cjs', import.meta.url));
const AGENTS = 1000;
const GROWTH = 10;
const USUAL_READS = 100;
const READ_GAP_MS = 50;
const TELL_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

interface Cost {
  seconds: number;
  megabytes: number;
}

/** A child inherits its parent's peak memory, so a shell stands between them. */
async function costOf(stage: Stage, databaseUrl: string, args: string[]): Promise<Cost> {
  const began = performance.now();
  const call = ['-c', '"$@"; exit $?', 'sh', process.execPath, '--import', TELL_PEAK, PROGRAM, ...args];
  const { stderr } = await promisify(execFile)('/bin/sh', call, {
    env: { HOME: stage.folder(), DATABASE_URL: databaseUrl },
  });
  const kilobytes = Number(/^peak (\d+)$/m.exec(stderr)?.[1]);
  return { seconds: (performance.now() - began) / 1000, megabytes: (kilobytes * 1024) / 1e6 };
}

/** Milliseconds for each status read of the whole team, made one after another while `goesOn`. */
function readTimes(muster: Muster, goesOn: (reads: number) => Promise<boolean>): Promise<number[]> {
  const request = muster.toolRequest('subordinate_status');
  return withConnection(muster.server.port, async (connection) => {
    const times: number[] = [];
    do {
      const began = performance.now();
      const body = await connection.send(request);
      times.push(performance.now() - began);
      assert.equal(JSON.parse(contentOf(body)).total, AGENTS);
      await sleep(READ_GAP_MS);
    } while (await goesOn(times.length));
    return times;
  });
}

async function latencyRows(muster: Muster): Promise<Row[]> {
  const call = (method: 'GET' | 'POST', path: string): Promise<{ id: string; state: string }> =>
    sendOnce(
      muster.server.port,
      encodeRequest(method, path, muster.access.opsToken, method === 'POST' ? {} : undefined),
    );
  const usual = (await readTimes(muster, async (reads) => reads < 2 * USUAL_READS)).slice(USUAL_READS);
  const route = `/v1/rebuilds/${(await call('POST', '/v1/rebuilds')).id}`;
  const during = await readTimes(muster, async () => (await call('GET', route)).state === 'running');
  assert.equal((await call('GET', route)).state, 'done');
  const row = (name: string, figure: (times: number[]) => number): Row => ({
    measure: `Status during a rebuild in the same process, ${name}`,
    unit: 'ms',
    muster: [figure(during)],
    baseline: { label: 'with no rebuild', values: [figure(usual)] },
    target: { atMost: 3 },
  });
  return [row('median', median), row('95th percentile', (times) => percentile(times, 0.95))];
}

/** Each command runs alone, as a process of its own, so its figures include starting Node. */
async function costsOf(stage: Stage, muster: Muster): Promise<Record<string, Cost>> {
  await muster.server.stop();
  const file = join(stage.folder(), 'export.ndjson');
  const run = (...args: string[]): Promise<Cost> => costOf(stage, muster.databaseUrl, args);
  return {
    Verify: await run('verify'),
    Rebuild: await run('rebuild', '--all'),
    Export: await run('export', '--output', file),
    Import: await run('import', file, '--workspace', 'copy'),
  };
}

/** Time and peak memory of each command that streams the log, at `events` against a tenth of that. One round. */
export async function measureStreaming(stage: Stage): Promise<Outcome> {
  const events = stage.size(1_000_000, 50_000);
  const shorter = (await loggedTeam(stage, AGENTS, events / GROWTH)).muster;
  const latency = await latencyRows(shorter);
  const small = await costsOf(stage, shorter);
  const large = await costsOf(stage, (await loggedTeam(stage, AGENTS, events)).muster);
  const row = (name: string, what: string, key: keyof Cost, unit: string, atMost: number): Row => ({
    measure: `${name} of ${events.toLocaleString('en')} events, ${what}`,
    unit,
    muster: [(large[name] as Cost)[key]],
    baseline: { label: 'a tenth of the events', values: [(small[name] as Cost)[key]] },
    target: { atMost },
  });
  const growth = Object.keys(large).flatMap((name) => [
    row(name, 'time', 'seconds', 's', 12),
    row(name, 'peak memory', 'megabytes', 'MB', 1.5),
  ]);
  return { rows: [...growth, ...latency] };
}
