export const savedStates = `
-- An agent's state as each of its eras began, so that a read of the past replays only the events since.
create table saved_states (
  position bigint not null,
  workspace_id integer not null,
  generation integer not null,
  era integer not null,
  instance_id text collate "C" not null,
  state text compression lz4 not null,
  primary key (workspace_id, generation, instance_id, position)
);

-- The value that a fact had at the end of an era, where a later era changed it. Null stands for a removal.
create table past_facts (
  workspace_id integer not null,
  generation integer not null,
  era integer not null,
  instance_id text collate "C" not null,
  key text collate "C" not null,
  value text compression lz4,
  primary key (workspace_id, generation, instance_id, key, era)
);

alter table facts add column era integer not null default 0;

create function keep_past_fact() returns trigger language plpgsql as $$
begin
  insert into past_facts (workspace_id, generation, instance_id, key, era, value)
  values (old.workspace_id, old.generation, old.instance_id, old.key, old.era, old.value)
  on conflict (workspace_id, generation, instance_id, key, era) do update set value = excluded.value;
  return null;
end $$;
create trigger keep_past after update on facts for each row when (old.era < new.era) execute function keep_past_fact();
`;
