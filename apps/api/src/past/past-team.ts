import { setImmediate as yieldToRequests } from 'node:timers/promises';
import { type Database, type PastPlace, recallAgents, rosterAt } from '@muster/db';
import { type AgentState, Collisions, holdingsOf, NO_PRESENCE } from '@muster/domain';
import { type Card, type Member, type Moment, type Rendering, renderAgent } from '@muster/payload';
import type { Workspace } from '../workspace/workspaces.ts';
import { pastMoment } from './past-moment.ts';

/** Rich text is kept for this many agents. A reply ships it for few, and the others are replayed again if it must. */
const MOST_KEPT = 200;

type Sections = Rendering['sections'];

/** The open agents at a past moment, as the live views held them then. */
export interface PastTeam {
  moment: Moment;
  members: Member[];
  closed: PastPlace[];
  cards: Map<string, Card>;
  collisions: Collisions;
  /** The rich rungs of these members. */
  sectionsOf(instanceIds: string[]): Promise<Map<string, Sections>>;
}

export interface PastQuery {
  /** A position, or an RFC 3339 time. */
  asOf: string;
  /** Only those who were under this Lead then, at any depth. Without it, the whole workspace. */
  leadId?: string;
  signal?: AbortSignal;
  /** Sees each member's whole state, which is not kept. */
  onMember?(member: Member, state: AgentState): void;
}

export function under(leadId: string, roster: PastPlace[]): PastPlace[] {
  const reports = new Map<string | null, PastPlace[]>();
  for (const place of roster)
    if (!reports.get(place.supervisorId)?.push(place)) reports.set(place.supervisorId, [place]);
  const found = new Set(reports.get(leadId));
  for (const { instanceId } of found) for (const place of reports.get(instanceId) ?? []) found.add(place);
  return [...found];
}

async function replayTeam(db: Database, workspaceId: number, query: PastQuery): Promise<PastTeam> {
  const { asOf, leadId, signal, onMember } = query;
  const moment = await pastMoment(db, workspaceId, asOf);
  const roster = await rosterAt(db, workspaceId, moment.position);
  const places = new Map((leadId === undefined ? roster : under(leadId, roster)).map((one) => [one.instanceId, one]));
  const replay = (ids: string[]): ReturnType<typeof recallAgents> =>
    recallAgents(db, workspaceId, ids, { upTo: moment.position, signal });

  const team = {
    moment,
    members: [] as Member[],
    closed: [] as PastPlace[],
    cards: new Map<string, Card>(),
    collisions: new Collisions(),
  };
  const kept = new Map<string, Sections>();
  for await (const [instanceId, { state }] of replay([...places.keys()])) {
    if (state.core.closed) {
      team.closed.push(places.get(instanceId) as PastPlace);
      continue;
    }
    const { pulse, card, sections } = renderAgent(state);
    const member = { ...(places.get(instanceId) as PastPlace), presence: NO_PRESENCE, pulse };
    onMember?.(member, state);
    team.members.push(member);
    team.cards.set(instanceId, card);
    team.collisions.set(instanceId, holdingsOf(state));
    if (kept.size < MOST_KEPT) kept.set(instanceId, sections);
    await yieldToRequests();
  }

  async function sectionsOf(instanceIds: string[]): Promise<Map<string, Sections>> {
    for await (const [instanceId, { state }] of replay([...new Set(instanceIds)].filter((id) => !kept.has(id))))
      kept.set(instanceId, renderAgent(state).sections);
    return kept;
  }
  return { ...team, sectionsOf };
}

/** Replays agents by the same fold as the views, and keeps of each only what a summary row holds. */
export function readPastTeam({ db, id, lanes }: Workspace, query: PastQuery): Promise<PastTeam> {
  return lanes.slowRead(() => replayTeam(db, id, query));
}
