export const operations = `
-- A rebuild fills one generation. Its row outlives the generation, so no number is ever used twice.
create table rebuilds (
  workspace_id integer not null references workspaces,
  generation integer not null,
  id text collate "C" not null,
  fold_version integer not null,
  state text not null default 'running' check (state in ('running', 'done', 'failed', 'cancelled')),
  done bigint not null default 0,
  error text,
  started_at timestamptz not null default now(),
  ended_at timestamptz,
  -- The lease only spares two workers the same work. The generation's checkpoint is what keeps the rows right.
  holder text,
  held_until timestamptz not null default 'epoch',
  primary key (workspace_id, generation),
  unique (workspace_id, id)
) with (fillfactor = 50);
create unique index one_running_rebuild on rebuilds (workspace_id) where state = 'running';

-- Gives the roster at a past position without a pass over the log.
create index events_of_roster on events (workspace_id, instance_id, position)
  where type in ('agent.registered', 'agent.changed');
`;
