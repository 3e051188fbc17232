import { randomBytes } from 'node:crypto';
import type { Database } from '../connection/open-database.ts';
import type { TokenKind } from '../tables.ts';
import { hashSecret, newId } from './secret.ts';

export interface Grant {
  kind: TokenKind;
  /** An agent token's agent, or a runner token's Lead. */
  instanceId?: string;
  /** Runner tokens with one machine name share their agents, so a token can be replaced. */
  machine?: string;
}

/** The secret is returned this once; only its hash is stored. */
export async function createToken(
  db: Database,
  workspaceId: number,
  { kind, instanceId, machine }: Grant,
): Promise<{ id: string; token: string }> {
  const id = newId('tok');
  const token = `mst_${kind}_${randomBytes(24).toString('base64url')}`;
  await db
    .insertInto('tokens')
    .values({
      workspace_id: workspaceId,
      id,
      hash: hashSecret(token),
      kind,
      instance_id: instanceId ?? null,
      machine: kind === 'runner' ? (machine ?? id) : null,
    })
    .execute();
  return { id, token };
}
