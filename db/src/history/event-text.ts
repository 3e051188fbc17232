import { sql } from 'kysely';

/**
 * A lateral join that gives the event `e` as a Lead reads it: `said.text`, which is null for a pruned message, and
 * `said.chars` for a message. Search and paging both use it, so an offset means the same to each.
 */
export const eventText = sql`
  lateral (
    select body as text, chars from (select) one
      left join messages m on m.workspace_id = e.workspace_id and m.instance_id = e.instance_id and m.position = e.position
    where e.type = 'message.recorded'
    union all
    select case
      when e.type in ('usage.reported', 'agent.registered', 'agent.changed', 'agent.connected') then (d - 'runId' - 'machine')::text
      when e.type = 'tree.observed' and d->'error' is null then concat_ws(E'\n',
        concat_ws(' ', d->'repo'->>'name', d->>'branch', case when d->'baseline' = 'true' then '(baseline)' end),
        coalesce((
          select string_agg(concat_ws(' ', file->>'status', file->>'path'), E'\n')
          from jsonb_path_query(d, 'lax $.files[*]') as file), 'no dirty files listed'),
        nullif(d->>'filesOmitted', '0') || ' dirty files not listed')
      else concat_ws(' | ',
        d->>'key', d->>'kind', d->>'outcome', d->>'reason', case d->>'ok' when 'true' then 'ok' when 'false' then 'failed' end,
        case when d->'ok' = 'null' then 'unconfirmed' end, d->'workItem'->>'key', d->'workItem'->>'title',
        d->>'title', d->>'objective', d->>'text', d->>'question', d->>'note', d->>'summary', d->>'stopReason', d->>'detail',
        nullif(d->>'command', d->>'note'), d->>'url', d->'workItem'->>'url', d->>'error')
    end, null
    from (select e.data::jsonb as d where e.type <> 'message.recorded' offset 0) parsed
  ) said`;
