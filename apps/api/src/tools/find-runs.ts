import { type Database, findGoals, readFacts, type Scope, type Span } from '@muster/db';
import { factKey, type Named, qualifiedName, quoted, Refusal, type Run } from '@muster/domain';
import type { Reading } from '../reading/read-current.ts';

export interface FoundRun<Agent> {
  agent: Agent;
  run: Run;
}

/** Asks each agent: a run id that is no goal's is a Pilot's own, and several may have used it. */
async function findAmong<Agent extends Named>(
  db: Database,
  scope: Scope,
  runId: string,
  agents: Agent[],
): Promise<FoundRun<Agent> | undefined> {
  const refs = agents.map(({ instanceId }) => ({ instanceId, key: factKey('run', runId) }));
  const runs = await readFacts<Run>(db, scope, refs);
  const matches = agents.flatMap((agent, index) => (runs[index] ? { agent, run: runs[index] } : []));
  if (matches.length <= 1) return matches[0];
  throw new Refusal(
    'ambiguous_run',
    `runId ${quoted(runId)} is a run of ${matches.length} agents; name one of them too.`,
    { candidates: matches.map(({ agent }) => qualifiedName(agent)) },
  );
}

/** A goal's owner is on record, so a batch of any size takes two queries. */
async function findDelegated<Agent extends Named>(
  db: Database,
  scope: Scope,
  runIds: string[],
  agents: Agent[],
): Promise<Map<string, FoundRun<Agent>>> {
  const byId = new Map(agents.map((agent) => [agent.instanceId, agent]));
  const goals = (await findGoals(db, scope.workspaceId, runIds)).filter(({ instanceId }) => byId.has(instanceId));
  const refs = goals.map(({ instanceId, runId }) => ({ instanceId, key: factKey('run', runId ?? '') }));
  const runs = await readFacts<Run>(db, scope, refs);
  const found = new Map<string, FoundRun<Agent>>();
  for (const [index, { instanceId }] of goals.entries()) {
    const run = runs[index];
    if (run) found.set(run.outline.runId, { agent: byId.get(instanceId) as Agent, run });
  }
  return found;
}

/** Finds each run among these agents, in the order asked, and refuses at the first that none of them has. */
export async function findRuns<Agent extends Named>(
  { db, scope, moment }: Reading,
  runIds: string[],
  agents: Agent[],
): Promise<FoundRun<Agent>[]> {
  const delegated = await findDelegated(db, scope, runIds, agents);
  const found: FoundRun<Agent>[] = [];
  for (const runId of runIds) {
    const match = delegated.get(runId) ?? (await findAmong(db, scope, runId, agents));
    if (!match) throw runNotFound(runId, moment.stale !== undefined);
    found.push(match);
  }
  return found;
}

export function runNotFound(runId: string, stale = false): Refusal {
  const remedy = stale
    ? 'the worker is behind, so try again shortly'
    : 'subordinate_status with instanceId lists the runs of an agent';
  return new Refusal('run_not_found', `runId ${quoted(runId)} is no known run of the agents asked about; ${remedy}.`);
}

/** Where in the log a run's events lie. An open run's reach as far as `upTo`. */
export function spanOf(
  instanceId: string,
  { state, outline, tally, firstPosition, startPosition, endPosition }: Run,
  upTo: number,
): Span {
  const open = state === 'open';
  const run = { runId: outline.runId, start: startPosition ?? 0, end: open ? upTo : (endPosition ?? 0) };
  return { instanceId, first: firstPosition, last: open ? upTo : Math.max(tally.lastPosition, run.end), run };
}
