import { HOLDINGS_SECTION, readSections } from '@muster/db';
import { Collisions, type Holdings } from '@muster/domain';
import type { Member } from '@muster/payload';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Reading } from './read-current.ts';

const digestOf = ({ pulse }: Member): string => pulse?.holdingsDigest ?? '';

/** A team's collisions, kept from read to read. A read takes in only the holdings whose digest has changed. */
class TeamCollisions {
  readonly collisions = new Collisions();
  readonly oneAtATime = pLimit(1);
  private readonly digests = new Map<string, string>();
  /** As last seen. The team cache hands back the same object for a member that has not changed. */
  private members: Member[] = [];

  get size(): number {
    return this.members.length + this.collisions.size;
  }

  async update({ db, scope }: Reading, members: Member[]): Promise<void> {
    const changed: Member[] = [];
    let regrouped = members.length !== this.members.length;
    members.forEach((member, place) => {
      const before = this.members[place];
      if (member === before) return;
      regrouped ||= member.instanceId !== before?.instanceId;
      if (digestOf(member) !== (this.digests.get(member.instanceId) ?? '')) changed.push(member);
    });
    const unread = changed.filter((member) => digestOf(member) && !member.holdings);
    const texts = await readSections(
      db,
      scope,
      unread.map(({ instanceId }) => ({ instanceId, section: HOLDINGS_SECTION, rung: 'state' })),
    );
    const read = new Map(unread.map((member, index) => [member, JSON.parse(texts[index] ?? '{}') as Holdings]));
    for (const member of changed) {
      this.collisions.set(member.instanceId, member.holdings ?? read.get(member));
      this.digests.set(member.instanceId, digestOf(member));
    }
    if (regrouped) this.keepOnly(members);
    this.members = members;
  }

  private keepOnly(members: Member[]): void {
    const present = new Set(members.map(({ instanceId }) => instanceId));
    for (const instanceId of this.digests.keys()) {
      if (present.has(instanceId)) continue;
      this.digests.delete(instanceId);
      this.collisions.set(instanceId);
    }
  }
}

/** Sized in holdings and members, of about 250 bytes each. */
const MOST_HOLDINGS = 250_000;
const TEAM_OVERHEAD = 100;
const teams = new LRUCache<string, TeamCollisions>({
  maxSize: MOST_HOLDINGS,
  sizeCalculation: ({ size }) => Math.min(MOST_HOLDINGS, TEAM_OVERHEAD + size),
});

/**
 * Runs `use` on the collisions among exactly these members, so it can name no one else. `use` must be done with them
 * when it returns, since the next read of the team changes them. `teamKey` only picks what to start from.
 */
export function withCollisions<Result>(
  reading: Reading,
  teamKey: string,
  members: Member[],
  use: (collisions: Collisions) => Promise<Result>,
): Promise<Result> {
  const key = `${reading.scope.workspaceId} ${teamKey}`;
  const team = teams.get(key) ?? new TeamCollisions();
  teams.set(key, team);
  return team.oneAtATime(async () => {
    await team.update(reading, members);
    // Setting it anew is what makes the cache weigh it again.
    teams.delete(key);
    teams.set(key, team);
    return use(team.collisions);
  });
}
