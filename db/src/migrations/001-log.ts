/** Identifiers sort by bytes: that is faster, and the same on every server. */
export const log = `
create table workspaces (
  id integer generated always as identity primary key,
  name text not null unique,
  created_at timestamptz not null default now()
);

-- Every append locks its workspace's row, so commit order is position order.
create table log_heads (
  workspace_id integer primary key references workspaces,
  position bigint not null default 0,
  recorded_at timestamptz not null default 'epoch'
) with (fillfactor = 10);

create table events (
  position bigint not null,
  at timestamptz not null,
  recorded_at timestamptz not null,
  workspace_id integer not null,
  version smallint not null,
  instance_id text collate "C" not null,
  id text collate "C",
  hash text collate "C",
  type text collate "C" not null,
  data json compression lz4 not null,
  primary key (workspace_id, position)
);
create index events_by_agent on events (workspace_id, instance_id, position);
create unique index events_by_id on events (workspace_id, instance_id, id) where id is not null;

-- Bodies stand apart from what the fold reads, so that they can be pruned.
create table messages (
  position bigint not null,
  workspace_id integer not null,
  chars integer not null,
  instance_id text collate "C" not null,
  role text not null,
  run_id text collate "C",
  body text compression lz4 not null,
  primary key (workspace_id, instance_id, position)
);

create function refuse_rewrite() returns trigger language plpgsql as $$
begin
  if current_setting('muster.erasure', true) is distinct from 'on' then
    raise exception '% is append-only', tg_table_name using hint = 'Use muster redact or muster prune.';
  end if;
  return null;
end $$;
create trigger append_only before update or delete or truncate on events execute function refuse_rewrite();
create trigger append_only before update or delete or truncate on messages execute function refuse_rewrite();

-- The roster and the orders are what commands decide on. They change in the append's transaction.
create table agents (
  workspace_id integer not null,
  instance_id text collate "C" not null,
  name text not null,
  supervisor_id text collate "C",
  machine text,
  seq bigint not null,
  closed boolean not null default false,
  -- Has ever had a subordinate. It spares a walk down the tree one lookup for each leaf.
  leads boolean not null default false,
  config jsonb not null,
  primary key (workspace_id, instance_id)
);
create index agents_by_supervisor on agents (workspace_id, supervisor_id, closed);
create index agents_that_lead on agents (workspace_id, supervisor_id) where leads;

create table orders (
  workspace_id integer not null,
  instance_id text collate "C" not null,
  order_id text collate "C" not null,
  position bigint not null,
  kind text not null,
  issued_by text collate "C" not null,
  run_id text collate "C",
  batch text collate "C",
  idempotency_key text collate "C",
  pending boolean not null default true,
  primary key (workspace_id, instance_id, order_id)
);
create index orders_pending on orders (workspace_id, instance_id, position) where pending;
create index orders_by_key on orders (workspace_id, idempotency_key) where idempotency_key is not null;
create index orders_by_run on orders (workspace_id, run_id) where run_id is not null;
create index orders_by_batch on orders (workspace_id, batch) where batch is not null;

create table tokens (
  workspace_id integer not null references workspaces,
  id text collate "C" not null,
  hash text collate "C" not null unique,
  kind text not null check (kind in ('ops', 'agent', 'runner')),
  instance_id text collate "C",
  machine text,
  created_at timestamptz not null default now(),
  revoked_at timestamptz,
  primary key (workspace_id, id)
);
create index tokens_revoked on tokens (revoked_at) where revoked_at is not null;

-- Times are milliseconds since 1970, and 0 for never.
create table presence (
  workspace_id integer not null,
  instance_id text collate "C" not null,
  seen_at bigint not null,
  heartbeat_at bigint not null,
  every_seconds double precision not null,
  inbox_at bigint not null,
  primary key (workspace_id, instance_id)
) with (fillfactor = 50);
`;
