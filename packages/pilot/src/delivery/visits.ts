import { join } from 'node:path';
import type { PilotData, PilotEvent } from '@muster/domain';
import { gitFoldersOf } from '../evidence/git/checkout.ts';
import { namesIn, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { readJson } from '../system/json-file.ts';
import type { SpoolAgent } from './parcels.ts';

type Snapshot = PilotData<'tree.observed'>;

/** What one agent has reported of one checkout. It outlasts the checkout, since work often lands after that is gone. */
export interface Visit {
  path: string;
  repo: Snapshot['repo'];
  /** The git folder that the repository's worktrees share. */
  gitFolder?: string;
  /** Oldest first. */
  heads: { head: string; branch?: string }[];
  seenAt: number;
  /** The conversation or process that made the visit has signed off. */
  left?: boolean;
}

export interface Visitor {
  agent: SpoolAgent;
  /** The name of its folder in the spool, which stands for its server's token. */
  destination: string;
  running: boolean;
  heardAt: number;
  visits: Visit[];
}

const MOST_VISITS = 200;
const MOST_HEADS = 100;
const TELLING = ['tree.observed', 'run.started', 'run.ended', 'agent.disconnected'];

export const visitorFile = (dataDir: string, instanceId: string): string =>
  join(dataDir, 'visits', `${fingerprint(instanceId)}.json`);

/** Keeps what a later look needs to know of these events. A disk that takes nothing costs only that look. */
export function noteVisits(dataDir: string, destination: string, agent: SpoolAgent, events: PilotEvent[]): void {
  if (!events.some(({ type }) => TELLING.includes(type))) return;
  try {
    const file = visitorFile(dataDir, agent.instanceId);
    let { running = false, visits = [] } = readVisitor(file) ?? {};
    for (const event of events) {
      if (event.type === 'tree.observed') visits = withSnapshot(visits, event.data);
      else if (TELLING.includes(event.type)) running = event.type === 'run.started';
      if (event.type === 'agent.disconnected') visits = visits.map((visit) => ({ ...visit, left: true }));
    }
    writeWhole(file, JSON.stringify({ agent, destination, running, heardAt: Date.now(), visits } satisfies Visitor));
  } catch {}
}

function withSnapshot(visits: Visit[], { repo, head, branch, committed = [], error }: Snapshot): Visit[] {
  const { path } = repo;
  if (!path) return visits;
  const before = visits.find((visit) => visit.path === path);
  const heads = [...(before?.heads ?? [])];
  for (const each of [...committed.map((commit) => commit.head), head])
    if (each && !heads.some((known) => known.head === each)) heads.push({ head: each, branch });
  const visit = {
    ...{ path, seenAt: Date.now(), heads: heads.slice(-MOST_HEADS) },
    repo: (error || !head) && before ? before.repo : repo,
    gitFolder: gitFoldersOf(path)?.common ?? before?.gitFolder,
  };
  return [...visits.filter((other) => other !== before), visit].slice(-MOST_VISITS);
}

export function readVisitor(file: string): Visitor | undefined {
  const visitor = readJson<Visitor>(file);
  return visitor?.agent?.instanceId && Array.isArray(visitor.visits) ? visitor : undefined;
}

export const listVisitors = (dataDir: string): Visitor[] =>
  namesIn(join(dataDir, 'visits'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readVisitor(join(dataDir, 'visits', name)) ?? []);
