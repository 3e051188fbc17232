import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { budgetFor, DEFAULT_CEILING, type StatusReply } from '@muster/payload';
import type { LocalFile, Server } from '@muster/pilot';
import { callTool, contentOf } from '../api-client/call-tool.ts';
import { startMuster } from '../server/serve.ts';
import { delegate } from './delegation.ts';
import { CAST_SIZE, hasPlayedOut, stageIncident } from './incident.ts';
import { askQuestions } from './questions.ts';
import { Team } from './team.ts';
import { Transcript } from './transcript.ts';

export interface DemoOptions {
  agents: number;
  keep?: boolean;
}

async function untilPlayedOut(lead: Server, signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!hasPlayedOut(contentOf<StatusReply>(await callTool(lead, 'subordinate_status', { activity: ['idle'] })))) {
    if (Date.now() > deadline) throw new Error("The Pilots' reports did not all arrive within a minute.");
    await sleep(100, undefined, { signal });
  }
}

async function perform(local: LocalFile, team: Team, agents: number, signal: AbortSignal): Promise<void> {
  const lead = { url: local.url, token: local.leadToken };
  console.error(`${CAST_SIZE} Pilots are at work in real git repositories…`);
  const free = await stageIncident(team);
  await team.addExtras(agents - CAST_SIZE, signal);
  await untilPlayedOut(lead, signal);
  signal.throwIfAborted();
  const transcript = new Transcript(lead, budgetFor(DEFAULT_CEILING).budget);
  await askQuestions(transcript);
  await delegate(transcript, free);
}

function invite(url: string, dataDir: string): void {
  console.log(`
Muster is serving at ${url} until Ctrl-C. In another terminal:
  export MUSTER_DATA_DIR='${dataDir.replaceAll("'", "'\\''")}'
  muster status
  muster board`);
}

export async function playDemo({ agents, keep }: DemoOptions): Promise<void> {
  // Nothing of a real installation may reach the demo.
  for (const name of ['REDIS_URL', 'MUSTER_RESULT_CEILING', 'MUSTER_RUN_ID']) delete process.env[name];
  const interruption = new AbortController();
  const interrupted = once(interruption.signal, 'abort');
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-demo-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

  console.error('Starting Postgres, the API and the worker in a temporary folder…');
  const dataDir = join(folder, 'data');
  const muster = await startMuster({ dataDir, port: 0, quiet: true });
  const team = new Team(muster.local, folder);
  try {
    await perform(muster.local, team, agents, interruption.signal);
    if (!keep) return;
    invite(muster.local.url, dataDir);
    await interrupted;
  } catch (error) {
    throw interruption.signal.aborted ? new Error('The demo was interrupted.') : error;
  } finally {
    await team.dismiss();
    await muster.stop();
  }
}
