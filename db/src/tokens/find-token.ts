import type { Database } from '../connection/open-database.ts';
import type { TokenKind } from '../tables.ts';
import { hashSecret } from './secret.ts';

/** Who holds a token. */
export interface Principal {
  workspaceId: number;
  kind: TokenKind;
  instanceId: string | null;
  machine: string | null;
}

export function findToken(db: Database, secret: string): Promise<Principal | undefined> {
  return db
    .selectFrom('tokens')
    .select(['workspace_id as workspaceId', 'kind', 'instance_id as instanceId', 'machine'])
    .where('hash', '=', hashSecret(secret))
    .where('revoked_at', 'is', null)
    .executeTakeFirst();
}
