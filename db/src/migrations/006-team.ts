/** Team rules, the backlog and retiring. All text stays in the log alone, so that a redaction has one place to reach. */
export const team = `
-- The positions of an agent's newest direction for its team, and of the newest rules that it was told.
alter table agents add column direction_at bigint, add column inherited_at bigint;

create function effect_direct(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update agents set direction_at = greatest(direction_at, event_position) where workspace_id = workspace and instance_id = agent;
  return null;
end $$;

create function effect_inherit(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update agents set inherited_at = greatest(inherited_at, event_position) where workspace_id = workspace and instance_id = agent;
  return null;
end $$;

-- The server closed it, so any contact reopens it.
alter table agents add column retired boolean not null default false;
create index agents_closed on agents (workspace_id, supervisor_id) where closed;
create index agents_retired on agents (workspace_id, instance_id) where retired;

create function effect_retire(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update agents set retired = (args->>'retired')::boolean, closed = (args->>'retired')::boolean
  where workspace_id = workspace and instance_id = agent;
  return null;
end $$;

-- Every goal that has been in a backlog. The agent is the Lead that gave it, or '' for the owner.
create table goals (
  position bigint not null,
  -- Its place in the queue.
  since bigint not null,
  -- The position of the event that gave it its state.
  changed_at bigint not null,
  workspace_id integer not null,
  instance_id text collate "C" not null,
  run_id text collate "C" not null,
  state text not null check (state in ('held', 'ready', 'given', 'withdrawn')),
  queue text collate "C" not null,
  not_for text collate "C",
  key text collate "C",
  needs text[] not null,
  after_landed boolean not null,
  batch text collate "C",
  idempotency_key text collate "C",
  primary key (workspace_id, run_id)
);
create index goals_ready on goals (workspace_id, instance_id, queue, since) where state = 'ready';
create index goals_waiting on goals (workspace_id, key) where state in ('held', 'ready');
create index goals_by_need on goals using gin (needs) with (fastupdate = off) where state = 'held';
create index goals_held on goals (workspace_id, after_landed) where state = 'held';
create index goals_by_batch on goals (workspace_id, batch) where batch is not null;
create index goals_by_key on goals (workspace_id, idempotency_key) where idempotency_key is not null;

create function effect_enqueue(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  insert into goals (workspace_id, instance_id, run_id, position, changed_at, since, state, queue, not_for, key, needs,
                     after_landed, batch, idempotency_key)
  values (workspace, agent, args->>'runId', event_position, event_position, coalesce((args->>'since')::bigint, event_position),
          case when args->'needs' = '[]' then 'ready' else 'held' end, args->>'queue', args->>'notFor', args->>'key',
          array(select jsonb_array_elements_text(args->'needs')), (args->>'afterLanded')::boolean, args->>'batch',
          args->>'idempotencyKey');
  return null;
end $$;

create function effect_advance(workspace integer, agent text, event_position bigint, args jsonb) returns text
language plpgsql as $$
begin
  update goals set state = args->>'state', changed_at = event_position
  where workspace_id = workspace and run_id = args->>'runId' and state not in ('given', 'withdrawn');
  return null;
end $$;
`;
