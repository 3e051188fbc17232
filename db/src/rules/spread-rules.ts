import { asLogged, type NewEvent, prepareServerEvent } from '@muster/domain';
import { sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { appendEvents } from '../log/append-events.ts';
import { withLogLocked } from '../log/lock-log.ts';
import { withLeadsUnder } from '../roster/subtree.ts';
import { handedDownBy, readChain } from './read-chain.ts';

/** Reports wait for the log while one such group of agents is told. */
const AGENTS_AT_ONCE = 200;
const NOTHING = JSON.stringify({ defaults: {}, direction: {} });

/** The events due to those of these agents whose log does not hold what this Lead hands down. */
async function eventsDue(
  db: Database,
  workspaceId: number,
  leadId: string | null,
  among?: string[],
): Promise<NewEvent[]> {
  const data = asLogged(handedDownBy(leadId === null ? [] : await readChain(db, workspaceId, leadId)));
  const { rows } = await sql<{ id: string }>`
    select instance_id as id from ${
      among
        ? sql`unnest(${among}::text[]) as wanted, lateral (
            select * from agents where workspace_id = ${workspaceId} and instance_id = wanted collate "C" limit 1
          ) agent where supervisor_id is not distinct from ${leadId}`
        : sql`agents where workspace_id = ${workspaceId} and supervisor_id = ${leadId}`
    } and ${JSON.stringify(data)}::jsonb <> coalesce(
      (select data::jsonb from events where workspace_id = ${workspaceId} and position = inherited_at), ${NOTHING}::jsonb)`.execute(
    db,
  );
  const event = prepareServerEvent('', { type: 'rules.inherited', data });
  return rows.map(({ id }) => ({ ...event, instanceId: id }));
}

/** Tells direct reports of one Lead, or with `null` agents at the top, the rules above them. Hold the log's lock. */
export async function tellRules(
  locked: Database,
  workspaceId: number,
  leadId: string | null,
  instanceIds: string[],
): Promise<void> {
  const events = await eventsDue(locked, workspaceId, leadId, instanceIds);
  if (events.length > 0) await appendEvents(locked, workspaceId, [events]);
}

async function leadsFrom(db: Database, workspaceId: number, leadId: string | undefined): Promise<string[]> {
  const { rows } = await (leadId === undefined
    ? sql<{ id: string }>`select instance_id as id from agents where workspace_id = ${workspaceId} and leads`
    : sql<{ id: string }>`${withLeadsUnder(workspaceId, leadId)} select lead_id as id from leads`
  ).execute(db);
  return rows.map(({ id }) => id);
}

/**
 * Brings the log of everyone below a Lead, or of everyone, up to date with the rules. It compares and does not remember,
 * so it may be cut short, repeated or run by two processes at once.
 */
export async function spreadRules(db: Database, workspaceId: number, fromLeadId?: string): Promise<void> {
  for (const leadId of await leadsFrom(db, workspaceId, fromLeadId)) {
    const behind = (await eventsDue(db, workspaceId, leadId)).map(({ instanceId }) => instanceId);
    for (let from = 0; from < behind.length; from += AGENTS_AT_ONCE) {
      const group = behind.slice(from, from + AGENTS_AT_ONCE);
      await withLogLocked(db, workspaceId, (locked) => tellRules(locked, workspaceId, leadId, group));
    }
  }
}
