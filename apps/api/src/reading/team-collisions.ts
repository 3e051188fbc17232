import { readSections } from '@muster/db';
import { type Claims, Collisions } from '@muster/domain';
import type { Member } from '@muster/payload';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Reading } from './read-current.ts';

/** A team's collisions, kept from read to read. A read fetches only the claims whose digest has changed. */
class TeamCollisions {
  readonly collisions = new Collisions();
  readonly inTurn = pLimit(1);
  private readonly digests = new Map<string, string>();

  async update({ db, scope }: Reading, members: Member[]): Promise<void> {
    const unread: Member[] = [];
    let holders = 0;
    for (const member of members) {
      const digest = member.pulse?.claimsDigest;
      if (!digest) continue;
      holders++;
      if (digest === this.digests.get(member.instanceId)) continue;
      if (member.claims) this.take(member, member.claims);
      else unread.push(member);
    }
    const texts = await readSections(
      db,
      scope,
      unread.map(({ instanceId }) => ({ instanceId, section: 'claims', rung: 'state' })),
    );
    for (const [index, member] of unread.entries()) this.take(member, JSON.parse(texts[index] ?? '{}'));
    if (this.digests.size > holders) this.keepOnly(members);
  }

  private take({ instanceId, pulse }: Member, claims: Claims): void {
    this.collisions.set(instanceId, claims);
    this.digests.set(instanceId, pulse?.claimsDigest ?? '');
  }

  private keepOnly(members: Member[]): void {
    const holders = new Set(members.flatMap(({ instanceId, pulse }) => (pulse?.claimsDigest ? instanceId : [])));
    for (const instanceId of this.digests.keys()) {
      if (holders.has(instanceId)) continue;
      this.digests.delete(instanceId);
      this.collisions.set(instanceId);
    }
  }
}

/** Sized in claims, of about 400 bytes each. */
const MOST_CLAIMS = 250_000;
const TEAM_OVERHEAD = 100;
const teams = new LRUCache<string, TeamCollisions>({
  maxSize: MOST_CLAIMS,
  sizeCalculation: ({ collisions }) => Math.min(MOST_CLAIMS, TEAM_OVERHEAD + collisions.size),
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
  return team.inTurn(async () => {
    await team.update(reading, members);
    // Setting it anew is what makes the cache weigh it again.
    teams.delete(key);
    teams.set(key, team);
    return use(team.collisions);
  });
}
