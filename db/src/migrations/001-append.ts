export const append = `
-- Brings the roster and the orders up to date with a range of the log: in each append, and to rebuild them.
create function apply_to_commands(workspace integer, after_position bigint, last_position bigint) returns void
language plpgsql as $$
declare
  e record;
begin
  for e in
    select position, instance_id, type, data::jsonb as data from events
    where workspace_id = workspace and position > after_position and position <= last_position
      and type in ('agent.registered', 'agent.changed', 'agent.closed', 'order.issued', 'order.accepted',
                   'run.started', 'run.ended')
    order by position
  loop
    if e.type in ('agent.registered', 'agent.changed') then
      insert into agents (workspace_id, instance_id, name, supervisor_id, machine, seq, config)
      values (workspace, e.instance_id, e.data->>'name', e.data->>'supervisorId', e.data->>'machine', e.position,
              e.data->'config')
      on conflict (workspace_id, instance_id) do update
        set name = excluded.name, supervisor_id = excluded.supervisor_id, config = excluded.config;
      update agents set leads = true
      where workspace_id = workspace and instance_id = e.data->>'supervisorId' and not leads;
    elsif e.type = 'agent.closed' then
      update agents set closed = true where workspace_id = workspace and instance_id = e.instance_id;
      update orders set pending = false
      where workspace_id = workspace and instance_id = e.instance_id and pending and kind <> 'stop';
    elsif e.type = 'order.accepted' then
      update orders set pending = false
      where workspace_id = workspace and instance_id = e.instance_id and order_id = e.data->>'orderId' and pending;
    else
      -- A goal leaves the inbox when its run starts, ends or is stopped.
      update orders set pending = false
      where workspace_id = workspace and instance_id = e.instance_id and pending and kind = 'goal'
        and run_id = e.data->>'runId';
      if e.type = 'run.started' then
        update agents set closed = false where workspace_id = workspace and instance_id = e.instance_id and closed is true;
      elsif e.type = 'order.issued' then
        insert into orders (workspace_id, instance_id, order_id, position, kind, issued_by, run_id, batch, idempotency_key)
        values (workspace, e.instance_id, e.data->>'orderId', e.position, e.data->>'kind', e.data->>'by',
                e.data->>'runId', e.data->>'batch', e.data->>'idempotencyKey');
      end if;
    end if;
  end loop;
end $$;

-- Appends the events of many requests, each whole or not at all. \`seen\` and \`conflicts\` count from 1 in the arrays.
-- The lock, the lookup and the insert are separate statements: each must take its snapshot after the lock.
create function append_events(
  workspace integer, event_version integer, requests integer[], instances text[], ids text[], hashes text[],
  types text[], ats double precision[], datas json[], bodies text[],
  out head bigint, out seen integer[], out conflicts integer[]
) language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  recorded timestamptz;
  refused integer[];
  appended integer;
begin
  select position, recorded_at into strict head, recorded from log_heads where workspace_id = workspace for no key update;
  recorded := greatest(recorded, date_trunc('milliseconds', clock_timestamp()));

  -- A redacted event has no hash, so whatever is sent again under its id is a duplicate.
  select coalesce(array_agg(sent.n), '{}'),
         coalesce(array_agg(sent.n) filter (where stored.hash <> sent.hash), '{}'),
         coalesce(array_agg(sent.request) filter (where stored.hash <> sent.hash), '{}')
  into seen, conflicts, refused
  from unnest(requests, instances, ids, hashes) with ordinality as sent (request, instance_id, id, hash, n),
    lateral (
      select hash from events
      where workspace_id = workspace and instance_id = sent.instance_id collate "C" and id = sent.id collate "C"
      order by id limit 1
    ) stored
  where sent.id is not null;

  with fresh as (
    select head + row_number() over (order by n) as position, sent.*
    from unnest(requests, instances, ids, hashes, types, ats, datas, bodies)
      with ordinality as sent (request, instance_id, id, hash, type, at, data, body, n)
    where n <> all (seen) and request <> all (refused)
  ), bodies as (
    insert into messages (workspace_id, instance_id, position, role, run_id, chars, body)
    select workspace, instance_id, position, data->>'role', data->>'runId', (data->>'chars')::integer, body
    from fresh where body is not null
  )
  insert into events (workspace_id, position, instance_id, id, hash, type, version, at, recorded_at, data)
  select workspace, position, instance_id, id, hash, type, event_version,
         least(to_timestamp(at / 1000), recorded), recorded, data
  from fresh;
  get diagnostics appended = row_count;
  if appended = 0 then return; end if;

  update log_heads set position = head + appended, recorded_at = recorded where workspace_id = workspace;
  if types && '{agent.registered,agent.changed,agent.closed,order.issued,order.accepted,run.started,run.ended}' then
    perform apply_to_commands(workspace, head, head + appended);
  end if;
end $$;
`;
