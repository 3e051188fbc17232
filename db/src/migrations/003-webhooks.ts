export const webhooks = `
-- \`position\` and \`judged_at\` say how far the owner has been told. \`turn\` changes with every write, so of several
-- workers that saw the same change only one records it.
create table webhooks (
  workspace_id integer primary key references workspaces,
  url text not null,
  secret text not null,
  types text[] not null,
  position bigint not null,
  judged_at bigint not null,
  looked boolean not null default false,
  turn uuid not null default gen_random_uuid()
) with (fillfactor = 10);

-- The agents that need a person now, each with the mark of the spell that the owner knows of.
create table webhook_spells (
  workspace_id integer not null references webhooks on delete cascade,
  instance_id text collate "C" not null,
  mark text not null,
  primary key (workspace_id, instance_id)
);

-- The queue only says when to try, so losing it loses no notice. \`body\` is kept only while a delivery is pending.
create table webhook_deliveries (
  workspace_id integer not null references webhooks on delete cascade,
  id text collate "C" not null default 'msg_' || replace(gen_random_uuid()::text, '-', ''),
  type text not null,
  body text,
  state text not null default 'pending' check (state in ('pending', 'delivered', 'failed')),
  attempts integer not null default 0,
  error text,
  created_at timestamptz not null default clock_timestamp(),
  offer_at timestamptz not null default now(),
  held_until timestamptz not null default now(),
  primary key (workspace_id, id)
);
create index webhook_deliveries_by_age on webhook_deliveries (workspace_id, created_at);
create index webhook_deliveries_to_offer on webhook_deliveries (offer_at) where state = 'pending';
`;
