import { type RawBuilder, sql } from 'kysely';
import type { Database } from '../connection/open-database.ts';
import { milliseconds } from '../log/milliseconds.ts';
import { EVENTS_WITH_BODIES } from '../log/read-log-page.ts';
import { DATA_AND_BODY_BYTES, reachingBytes } from '../log/up-to-bytes.ts';
import type { Span } from '../messages/read-message-heads.ts';
import { eventText } from './event-text.ts';

export interface Search {
  instanceIds: string[];
  /** Both ends are left out. */
  after: number;
  before: number;
  types?: string[];
  query?: string;
  since?: number;
  run?: Span['run'];
  limit: number;
  excerptChars: number;
}

export interface Hit {
  position: number;
  instanceId: string;
  type: string;
  at: number;
  role: string | null;
  runId: string | null;
  /** Where in the whole text the excerpt starts. */
  offset: number;
  excerpt: string | null;
  chars: number | null;
}

/** Lists both cases of each letter, since what Postgres folds depends on the database's locale. */
function anyCasePattern(text: string): string {
  const parts = [...text].map((char) => {
    const cases = new Set([char, char.toLowerCase(), char.toUpperCase()].filter((each) => [...each].length === 1));
    if (cases.size > 1) return `[${[...cases].join('')}]`;
    return /[!-/:-@[-`{-~]/.test(char) ? `\\${char}` : char;
  });
  return parts.join('');
}

/** The events that a search looks at, newest first. */
function candidates(from: RawBuilder<unknown>, workspaceId: number, search: Search): RawBuilder<unknown> {
  const { instanceIds, after, before, types, since, run } = search;
  const conditions = [
    instanceIds.length === 1 ? sql`e.instance_id = ${instanceIds[0]}` : sql`e.instance_id = any (${instanceIds})`,
    sql`(${types ?? null}::text[] is null or e.type = any (${types ?? null}))`,
    sql`e.at >= to_timestamp(${(since ?? 0) / 1000})`,
    run && sql`coalesce(e.data->>'runId' = ${run.runId}, e.position between ${run.start} and ${run.end})`,
  ];
  return sql`
    select * from ${from}
    where e.workspace_id = ${workspaceId} and e.position > ${after} and e.position < ${before}
      and ${sql.join(conditions.filter(Boolean), sql` and `)}
    order by e.position desc offset 0`;
}

/** Where a search's range must start for the events in it to hold little more than `maxBytes` of text. */
export async function startWithin(
  db: Database,
  workspaceId: number,
  search: Search,
  maxBytes: number,
): Promise<number> {
  const { rows } = await sql<{ position: number }>`
    select position from (${reachingBytes(candidates(EVENTS_WITH_BODIES, workspaceId, search), maxBytes, DATA_AND_BODY_BYTES)}) last`.execute(
    db,
  );
  return rows[0] ? rows[0].position - 1 : search.after;
}

/** The newest matches in a range of the log. An excerpt starts near the match where that lies beyond its length. */
export async function searchEvents(db: Database, workspaceId: number, search: Search): Promise<Hit[]> {
  const { query, limit, excerptChars } = search;
  const pattern = query === undefined ? undefined : anyCasePattern(query);
  const { rows } = await sql<Hit>`
    select position, instance_id as "instanceId", type, ${milliseconds('at')} as at, data->>'role' as role, data->>'runId' as "runId",
      start as offset, substr(text, start + 1, ${excerptChars}) as excerpt, coalesce(chars, length(text)) as chars
    from (
      select e.*, said.* from (${candidates(sql`events e`, workspaceId, search)}) e, ${eventText}
      ${pattern === undefined ? sql`` : sql`where said.text ~ ${pattern}`}
      order by e.position desc limit ${limit}
    ) hit, lateral (
      select case when found > ${Math.floor(excerptChars * 0.75)} then found - ${Math.floor(excerptChars / 4)} else 0 end as start
      from regexp_instr(text, ${pattern ?? null}::text) as found
    ) excerpt
    order by position desc`.execute(db);
  return rows;
}

/** The position that lies `count` of one agent's events before `before`, or 0 where it has fewer. */
export async function stepBack(
  db: Database,
  workspaceId: number,
  instanceId: string,
  before: number,
  count: number,
): Promise<number> {
  const event = await db
    .selectFrom('events')
    .select('position')
    .where('workspace_id', '=', workspaceId)
    .where('instance_id', '=', instanceId)
    .where('position', '<', before)
    .orderBy('position', 'desc')
    .offset(count)
    .limit(1)
    .executeTakeFirst();
  return event?.position ?? 0;
}
