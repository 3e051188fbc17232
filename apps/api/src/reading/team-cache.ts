import { type Database, type Progress, readPresenceSince, readTeam, readTeamChanges, type TeamRow } from '@muster/db';
import { type Labeller, labellerFor, type Member, type PackedPulse, unpackPulse } from '@muster/payload';
import { LRUCache } from 'lru-cache';

/** A smaller team is read whole as quickly as its changes are found. */
const LEAST_MEMBERS = 200;

interface Members {
  members: Member[];
  label: Labeller;
}

/** A team's narrow rows as of one snapshot. It is never changed, so reads may share it. */
interface KnownTeam extends Pick<Progress, 'generation' | 'epoch' | 'checkpoint' | 'head'>, Members {
  places: Map<string, number>;
  /** Presence is known up to this time. It has one writer at a time, so nothing older can commit later. */
  seenUpTo: number;
}

/** The age limit covers what leaves no trace in the log, such as a database restored under a running server. */
const teams = new LRUCache<string, KnownTeam>({
  maxSize: 50_000,
  sizeCalculation: ({ members }) => members.length,
  ttl: 30_000,
  noUpdateTTL: true,
});

export function toMember(row: TeamRow<PackedPulse>): Member {
  return { ...row, pulse: row.pulse ? unpackPulse(row.pulse) : undefined };
}

function precedes(known: KnownTeam, { generation, epoch, checkpoint, head }: Progress): boolean {
  const recent = head - known.checkpoint <= known.members.length;
  return (
    recent &&
    known.generation === generation &&
    known.epoch === epoch &&
    known.checkpoint <= checkpoint &&
    known.head <= head
  );
}

/** `undefined` where the team itself has changed, and must be read again. */
async function withChanges(
  db: Database,
  progress: Progress,
  leadId: string,
  known: KnownTeam,
): Promise<Member[] | undefined> {
  const changed =
    progress.head === known.checkpoint
      ? []
      : await readTeamChanges<PackedPulse>(db, progress, leadId, known.checkpoint);
  if (!changed) return undefined;
  const members = [...known.members];
  for (const member of changed.map(toMember)) {
    const place = known.places.get(member.instanceId);
    if (place === undefined) return undefined;
    members[place] = member;
  }
  return members;
}

async function refresh(
  db: Database,
  progress: Progress,
  leadId: string,
  known: KnownTeam,
): Promise<KnownTeam | undefined> {
  const [members, seen] = await Promise.all([
    withChanges(db, progress, leadId, known),
    readPresenceSince(db, progress.workspaceId, known.seenUpTo),
  ]);
  if (!members) return undefined;
  let { seenUpTo } = known;
  for (const [instanceId, seenAt, heartbeatAt, everySeconds] of seen) {
    const place = known.places.get(instanceId);
    if (place !== undefined)
      members[place] = { ...(members[place] as Member), presence: { seenAt, heartbeatAt, everySeconds } };
    seenUpTo = Math.max(seenUpTo, seenAt);
  }
  return { ...known, checkpoint: progress.checkpoint, head: progress.head, members, seenUpTo };
}

/** A Lead's open subordinates at any depth, exactly as this snapshot has them. Of a large team, only what changed is read. */
export async function readMembersUnder(db: Database, progress: Progress, leadId: string): Promise<Members> {
  const key = `${progress.workspaceId} ${leadId}`;
  const known = teams.get(key);
  const refreshed = known && precedes(known, progress) ? await refresh(db, progress, leadId, known) : undefined;
  if (refreshed) {
    teams.set(key, refreshed);
    return refreshed;
  }
  const members = (await readTeam<PackedPulse>(db, progress, leadId)).map(toMember);
  const label = labellerFor(members);
  teams.delete(key);
  if (members.length >= LEAST_MEMBERS) {
    const { generation, epoch, checkpoint, head } = progress;
    const places = new Map(members.map(({ instanceId }, place) => [instanceId, place]));
    const seenUpTo = members.reduce((newest, { presence }) => Math.max(newest, presence.seenAt), 0);
    teams.set(key, { generation, epoch, checkpoint, head, members, label, places, seenUpTo });
  }
  return { members, label };
}
