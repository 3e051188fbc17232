import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import type { TokenKind } from '../tables.ts';
import { hashSecret } from './secret.ts';

/** Who holds a token. */
export interface Principal {
  tokenId: string;
  workspaceId: number;
  kind: TokenKind;
  instanceId: string | null;
  machine: string | null;
}

/** The holder of each secret, in the same order; `undefined` where it is unknown or revoked. */
export async function findTokens(db: Database, secrets: string[]): Promise<(Principal | undefined)[]> {
  const { rows } = await sql<Principal & { n: number }>`
    select n, id as "tokenId", workspace_id as "workspaceId", kind, instance_id as "instanceId", machine
    from unnest(${secrets.map(hashSecret)}::text[]) with ordinality as asked (wanted, n),
      lateral (select * from tokens where hash = wanted collate "C" and revoked_at is null limit 1) token`.execute(db);
  const holders: (Principal | undefined)[] = secrets.map(() => undefined);
  for (const { n, ...holder } of rows) holders[n - 1] = holder;
  return holders;
}
