/** Bugs to plant in the run's own scratch database, each of which the suite must report. */
export const PLANTS: Record<string, string> = {
  // Acknowledges a write before it is on disk.
  'early-ack': `
    alter database postgres set synchronous_commit = off`,

  // Stores a report again where it is sent again.
  'no-dedup': `
    drop index events_by_id;
    do $$ begin
      execute replace(pg_get_functiondef('append_to_log'::regproc), 'where sent.id is not null', 'where false');
    end $$`,

  // Loses a few of the projector's rows, of a kind that no status reply shows.
  'lost-rows': `
    create function lose() returns trigger language plpgsql as $$ begin return null; end $$;
    create trigger lose before insert on facts for each row when (new.key like 'work:#3@%') execute function lose()`,
};
