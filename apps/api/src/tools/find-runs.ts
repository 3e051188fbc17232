import { type Database, findGoals, readFacts, type Scope, type Span } from '@muster/db';
import { factKey, type Named, qualifiedName, quoted, Refusal, type Run } from '@muster/domain';

export interface FoundRun<Agent> {
  agent: Agent;
  run: Run;
}

/** Finds each run among these agents, in the order asked; `undefined` where none of them has it. */
export async function findRuns<Agent extends Named>(
  db: Database,
  scope: Scope,
  runIds: string[],
  agents: Agent[],
): Promise<(FoundRun<Agent> | undefined)[]> {
  const goals = agents.length > 1 ? await findGoals(db, scope.workspaceId, runIds) : [];
  const found: (FoundRun<Agent> | undefined)[] = [];
  for (const runId of runIds) {
    // A goal's owner is on record. Any other run id is a Pilot's own, and each agent must be asked.
    const owner = goals.find((goal) => goal.runId === runId)?.instanceId;
    const asked = owner === undefined ? agents : agents.filter(({ instanceId }) => instanceId === owner);
    const runs = await readFacts<Run>(
      db,
      scope,
      asked.map(({ instanceId }) => ({ instanceId, key: factKey('run', runId) })),
    );
    const matches = asked.flatMap((agent, index) => (runs[index] ? { agent, run: runs[index] } : []));
    if (matches.length > 1) {
      const candidates = matches.map(({ agent }) => qualifiedName(agent));
      throw new Refusal(
        'ambiguous_run',
        `runId ${quoted(runId)} is a run of ${matches.length} agents; name one of them too.`,
        { candidates },
      );
    }
    found.push(matches[0]);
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
