export const views = `
-- A generation is one complete set of view rows. \`epoch\` rises when rows are rewritten outside the projector,
-- so that workers drop what they hold in memory.
create table generations (
  workspace_id integer not null references workspaces,
  generation integer not null,
  fold_version integer not null,
  state text not null check (state in ('building', 'live', 'retired')),
  checkpoint bigint not null default 0,
  epoch integer not null default 0,
  primary key (workspace_id, generation)
) with (fillfactor = 10);
create unique index one_live_generation on generations (workspace_id) where state = 'live';

-- Rewritten at nearly every event, so it is narrow and leaves room in its page.
create table summaries (
  workspace_id integer not null,
  generation integer not null,
  instance_id text collate "C" not null,
  pulse text not null,
  card text compression lz4 not null,
  core text compression lz4 not null,
  primary key (workspace_id, generation, instance_id)
) with (fillfactor = 50);

-- A section's state and its rungs, already serialised. The section "claims" has only a state.
create table sections (
  workspace_id integer not null,
  generation integer not null,
  instance_id text collate "C" not null,
  section text collate "C" not null,
  state text compression lz4 not null,
  terse text compression lz4 not null,
  brief text compression lz4 not null,
  trimmed text compression lz4 not null,
  "full" text compression lz4 not null,
  primary key (workspace_id, generation, instance_id, section)
) with (fillfactor = 70, toast_tuple_target = 4000);

create table facts (
  workspace_id integer not null,
  generation integer not null,
  instance_id text collate "C" not null,
  key text collate "C" not null,
  value text compression lz4 not null,
  primary key (workspace_id, generation, instance_id, key)
) with (fillfactor = 85);

create table fold_failures (
  workspace_id integer not null,
  generation integer not null,
  position bigint not null,
  instance_id text collate "C" not null,
  error text not null,
  primary key (workspace_id, generation, position)
);
`;
