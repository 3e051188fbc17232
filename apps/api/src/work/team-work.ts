import { type Database, type FactRef, type Progress, readEveryAgent, readFacts, readListings } from '@muster/db';
import { type Fact, type Named, TeamItems, type Warning } from '@muster/domain';
import type { Moment } from '@muster/payload';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { idsOf } from '../reading/members.ts';
import { type Reading, readCurrent } from '../reading/read-current.ts';
import type { Workspace } from '../workspace/workspaces.ts';

const MOST_TEAMS = 50;

/** A team's work at one moment, whether that is read from the views or replayed. */
export interface TeamWork {
  db: Database;
  workspaceId: number;
  moment: Moment;
  /** Closed ones too. */
  agents: Named[];
  items: TeamItems;
  readFacts<Found extends Fact>(refs: FactRef[]): Promise<(Found | null)[]>;
}

interface KnownItems extends Pick<Progress, 'generation' | 'epoch' | 'checkpoint'> {
  agentIds: string[];
  items: TeamItems;
}

/** Reads of one team take turns, so that none finds its items ahead of its own snapshot. */
interface Team {
  inTurn: LimitFunction;
  known?: KnownItems;
}

const teamsByWorkspace = new WeakMap<Workspace, LRUCache<string, Team>>();

function teamOf(workspace: Workspace, leadId: string | undefined): Team {
  const teams = teamsByWorkspace.get(workspace) ?? new LRUCache({ max: MOST_TEAMS });
  teamsByWorkspace.set(workspace, teams);
  const team = teams.get(leadId ?? '') ?? { inTurn: pLimit(1) };
  teams.set(leadId ?? '', team);
  return team;
}

/** Only the listings that changed since the last read are fetched, unless an agent has left or the rows were rewritten. */
async function catchUp(
  { db, scope }: Reading,
  agentIds: string[],
  earlier: KnownItems | undefined,
): Promise<KnownItems> {
  const { generation, epoch, checkpoint } = scope;
  const newcomers = new Set(agentIds);
  const holds =
    earlier?.generation === generation &&
    earlier.epoch === epoch &&
    earlier.checkpoint <= checkpoint &&
    earlier.agentIds.every((id) => newcomers.delete(id));
  const items = holds ? earlier.items : new TeamItems();
  const changed =
    holds && earlier.checkpoint < checkpoint ? await readListings(db, scope, earlier.agentIds, earlier.checkpoint) : [];
  items.take(changed.concat(await readListings(db, scope, holds ? [...newcomers] : agentIds, 0)));
  return { generation, epoch, checkpoint, agentIds, items };
}

/** Reads the work of everyone below a Lead, or with no Lead of the whole workspace. `work` holds only within `read`. */
export function readTeamWork<Result>(
  workspace: Workspace,
  leadId: string | undefined,
  warnings: Warning[],
  read: (work: TeamWork, reading: Reading) => Promise<Result>,
): Promise<Result> {
  const team = teamOf(workspace, leadId);
  return team.inTurn(() =>
    readCurrent(workspace, warnings, async (reading) => {
      const { db, scope, moment } = reading;
      const agents = await readEveryAgent(db, workspace.id, leadId);
      team.known = await catchUp(reading, idsOf(agents), team.known);
      const { items } = team.known;
      return read(
        { db, workspaceId: workspace.id, moment, agents, items, readFacts: (refs) => readFacts(db, scope, refs) },
        reading,
      );
    }),
  );
}
