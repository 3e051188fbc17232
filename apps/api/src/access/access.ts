import { countRevocations, type Database, findAgent, findTokens, type Principal } from '@muster/db';
import { quoted, Refusal } from '@muster/domain';
import { LRUCache } from 'lru-cache';
import { GroupCommit } from '../workspace/group-commit.ts';

const RECHECK_MS = 1000;
const CACHE = { max: 50_000, ttl: 10 * 60_000 };

export const agentNotFound = (field: string, instanceId: string): Refusal =>
  new Refusal(
    'agent_not_found',
    `${field} ${quoted(instanceId)} is no agent of this workspace; register it with POST /v1/instances.`,
  );

const secretIn = (header = ''): string | undefined => /^bearer +(\S{1,200}) *$/i.exec(header)?.[1];

/** Knows who holds a token without a query a request. A revocation by any process takes hold within a second. */
export class Access {
  private readonly principals = new LRUCache<string, Principal>(CACHE);
  private readonly machines = new LRUCache<string, { machine: string | null }>(CACHE);
  /** After a start or a revocation a whole fleet is unknown at once, and a query each would take the pool. */
  private readonly lookups = new GroupCommit<string, Principal | undefined>({
    capacity: Infinity,
    weigh: () => 1,
    take: (waiting) => waiting.length,
    flush: (secrets) => findTokens(this.db, secrets),
  });
  private revocations = 0;
  /** Rises whenever the cache is cleared, so that a lookup begun before then is not kept. */
  private era = 0;
  private checkedAt = -Infinity;
  private checking?: Promise<void>;

  constructor(private readonly db: Database) {}

  /** Who holds the token, if that can be said without a query. */
  recognise(header: string | undefined): Principal | undefined {
    const secret = secretIn(header);
    return secret && this.isChecked() ? this.principals.get(secret) : undefined;
  }

  async authenticate(header: string | undefined): Promise<Principal> {
    const secret = secretIn(header);
    if (!secret)
      throw new Refusal('unauthorized', 'Authorization is missing or malformed; send `Authorization: Bearer TOKEN`.');
    if (!this.isChecked()) await this.recheck();
    const cached = this.principals.get(secret);
    if (cached) return cached;
    const { era } = this;
    const principal = await this.lookups.submit(secret);
    if (!principal)
      throw new Refusal(
        'unauthorized',
        'Authorization holds a token that is unknown or revoked; get one with `muster token create`.',
      );
    if (era === this.era) this.principals.set(secret, principal);
    return principal;
  }

  /** The machine that registered an agent, which never changes. Refuses an agent that the workspace does not have. */
  async machineOf(workspaceId: number, instanceId: string, field = 'id'): Promise<string | null> {
    const key = `${workspaceId} ${instanceId}`;
    const cached = this.machines.get(key);
    if (cached) return cached.machine;
    const agent = instanceId.includes('\0') ? undefined : await findAgent(this.db, workspaceId, instanceId);
    if (!agent) throw agentNotFound(field, instanceId);
    this.machines.set(key, { machine: agent.machine });
    return agent.machine;
  }

  forgetTokens(): void {
    this.era++;
    this.principals.clear();
  }

  private isChecked(): boolean {
    return performance.now() - this.checkedAt <= RECHECK_MS;
  }

  private recheck(): Promise<void> {
    const began = performance.now();
    this.checking ??= countRevocations(this.db)
      .then((revocations) => {
        if (revocations !== this.revocations) this.forgetTokens();
        this.revocations = revocations;
        this.checkedAt = began;
      })
      .finally(() => {
        this.checking = undefined;
      });
    return this.checking;
  }
}
