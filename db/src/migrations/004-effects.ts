/**
 * The append applies the effects that it is handed, so SQL need know no event. `append_events` stays only for the APIs
 * of the release before, which go on serving until they are replaced.
 */
export const effects = `
-- Every run that an agent has opened or ended. It tells progress that opens a run from progress that is late.
create table runs (
  workspace_id integer not null,
  instance_id text collate "C" not null,
  run_id text collate "C" not null,
  started boolean not null,
  primary key (workspace_id, instance_id, run_id)
);

-- Every name and supervisor that an agent has had. It gives the roster at a past position without a pass over the log.
create table placements (
  position bigint not null,
  workspace_id integer not null,
  instance_id text collate "C" not null,
  name text not null,
  supervisor_id text collate "C",
  primary key (workspace_id, instance_id, position)
);
drop index events_of_roster;

-- Set where the command tables must be made again from the log, which migrating does last.
alter table workspaces add column commands_outdated boolean not null default true;
alter table workspaces alter column commands_outdated set default false;

-- An effect is a function named effect_NAME with these arguments. It returns null, or the code of a warning.

-- A redaction applies it again, to events that may not be the agent's newest.
create function effect_place(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  insert into placements (workspace_id, instance_id, position, name, supervisor_id)
  values (workspace, agent, event_position, args->>'name', args->>'supervisorId')
  on conflict (workspace_id, instance_id, position) do update set name = excluded.name;
  insert into agents (workspace_id, instance_id, name, supervisor_id, machine, seq, config)
  values (workspace, agent, args->>'name', args->>'supervisorId', args->>'machine', event_position, args->'config')
  on conflict (workspace_id, instance_id) do update
    set name = excluded.name, supervisor_id = excluded.supervisor_id, config = excluded.config
    where not exists (select from placements where workspace_id = workspace and instance_id = agent and position > event_position);
  update agents set leads = true where workspace_id = workspace and instance_id = args->>'supervisorId' and not leads;
  return null;
end $$;

create function effect_close(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update agents set closed = true where workspace_id = workspace and instance_id = agent;
  update orders set pending = false where workspace_id = workspace and instance_id = agent and pending and kind <> 'stop';
  return null;
end $$;

create function effect_issue(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  insert into orders (workspace_id, instance_id, order_id, position, kind, issued_by, run_id, batch, idempotency_key)
  values (workspace, agent, args->>'orderId', event_position, args->>'kind', args->>'by', args->>'runId', args->>'batch',
          args->>'idempotencyKey');
  return null;
end $$;

create function effect_take(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update orders set pending = false
  where workspace_id = workspace and instance_id = agent and pending
    and (order_id = args->>'orderId' or kind = 'goal' and run_id = args->>'runId') is true;
  return null;
end $$;

create function effect_open(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  insert into runs values (workspace, agent, args->>'runId', false) on conflict do nothing;
  if not found then return null; end if;
  update agents set closed = false where workspace_id = workspace and instance_id = agent and closed is true;
  return effect_take(workspace, agent, event_position, args);
end $$;

create function effect_start(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update agents set closed = false where workspace_id = workspace and instance_id = agent and closed is true;
  insert into runs values (workspace, agent, args->>'runId', true)
  on conflict (workspace_id, instance_id, run_id) do update set started = true where not runs.started;
  if not found then return 'run_id_reused'; end if;
  return effect_take(workspace, agent, event_position, args);
end $$;

create function effect_end(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  insert into runs values (workspace, agent, args->>'runId', false) on conflict do nothing;
  if not found then return null; end if;
  return effect_take(workspace, agent, event_position, args);
end $$;

create function effect_abandon(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  delete from runs where workspace_id = workspace and instance_id = agent and run_id = args->>'runId';
  return null;
end $$;

-- Takes [{position, instanceId, effects}] in the log's order, with positions that count from \`base\`.
-- Gives the warnings as [[position in the log, code]].
create function apply_effects(workspace integer, base bigint, due jsonb) returns jsonb language plpgsql as $$
declare
  event jsonb;
  event_position bigint;
  effect jsonb;
  warning text;
  warnings jsonb := '[]';
begin
  for i in 0 .. jsonb_array_length(due) - 1 loop
    event := due->i;
    event_position := base + (event->>'position')::bigint;
    for j in 0 .. jsonb_array_length(event->'effects') - 1 loop
      effect := event->'effects'->j;
      execute format('select %I($1, $2, $3, $4)', 'effect_' || (effect->>'effect')) into warning
      using workspace, event->>'instanceId', event_position, effect;
      if warning is not null then
        warnings := warnings || jsonb_build_array(jsonb_build_array(event_position, warning));
      end if;
    end loop;
  end loop;
  return warnings;
end $$;

-- Appends the events of many requests, each whole or not at all. \`seen\` and \`conflicts\` count from 1 in the arrays.
-- The lock, the insert and the lookup are separate statements: each must take its snapshot after the lock.
-- \`due\` is as for apply_effects, with places in the arrays for positions, or null where no event has an effect.
create function append_to_log(
  workspace integer, event_version integer, requests integer[], instances text[], ids text[], hashes text[],
  types text[], ats double precision[], datas json[], bodies text[], due jsonb,
  out head bigint, out seen integer[], out conflicts integer[], out warnings jsonb
) language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  recorded timestamptz;
  refused integer[];
  appended integer;
  looked boolean := false;
begin
  select position, recorded_at into strict head, recorded from log_heads where workspace_id = workspace for no key update;
  recorded := greatest(recorded, date_trunc('milliseconds', clock_timestamp()));

  -- An event is seldom sent twice, so duplicates are looked for only once the insert has met one.
  select '{}', '{}', '{}' into seen, conflicts, refused;
  loop
    begin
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
      exit;
    exception when unique_violation then
      if looked then raise; end if;
      looked := true;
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
    end;
  end loop;
  if appended = 0 then return; end if;

  update log_heads set position = head + appended, recorded_at = recorded where workspace_id = workspace;
  if due is null then return; end if;
  if appended < cardinality(types) then
    -- Drops the effects of the events that were not stored, and numbers the others as they were.
    select coalesce(jsonb_agg(jsonb_set(event, '{position}', to_jsonb(place)) order by place), '[]') into due
    from jsonb_array_elements(due) as event join (
      select n, row_number() over (order by n) as place from unnest(requests) with ordinality as sent (request, n)
      where n <> all (seen) and request <> all (refused)
    ) kept on n = (event->>'position')::bigint;
  end if;
  warnings := apply_effects(workspace, head, due);
end $$;
`;
