--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: append_events(integer, integer, integer[], text[], text[], text[], text[], double precision[], json[], text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.append_events(workspace integer, event_version integer, requests integer[], instances text[], ids text[], hashes text[], types text[], ats double precision[], datas json[], bodies text[], OUT head bigint, OUT seen integer[], OUT conflicts integer[]) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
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


--
-- Name: apply_to_commands(integer, bigint, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.apply_to_commands(workspace integer, after_position bigint, last_position bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: refuse_rewrite(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_rewrite() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  if current_setting('muster.erasure', true) is distinct from 'on' then
    raise exception '% is append-only', tg_table_name using hint = 'Use muster redact or muster prune.';
  end if;
  return null;
end $$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: agents; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.agents (
    workspace_id integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL,
    supervisor_id text COLLATE pg_catalog."C",
    machine text,
    seq bigint NOT NULL,
    closed boolean DEFAULT false NOT NULL,
    leads boolean DEFAULT false NOT NULL,
    config jsonb NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    "position" bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    workspace_id integer NOT NULL,
    version smallint NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    id text COLLATE pg_catalog."C",
    hash text COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    data json NOT NULL
);
ALTER TABLE ONLY public.events ALTER COLUMN data SET COMPRESSION lz4;


--
-- Name: facts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.facts (
    workspace_id integer NOT NULL,
    generation integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL
)
WITH (fillfactor='85');
ALTER TABLE ONLY public.facts ALTER COLUMN value SET COMPRESSION lz4;


--
-- Name: fold_failures; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.fold_failures (
    workspace_id integer NOT NULL,
    generation integer NOT NULL,
    "position" bigint NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    error text NOT NULL
);


--
-- Name: generations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.generations (
    workspace_id integer NOT NULL,
    generation integer NOT NULL,
    fold_version integer NOT NULL,
    state text NOT NULL,
    checkpoint bigint DEFAULT 0 NOT NULL,
    epoch integer DEFAULT 0 NOT NULL,
    CONSTRAINT generations_state_check CHECK ((state = ANY (ARRAY['building'::text, 'live'::text, 'retired'::text])))
)
WITH (fillfactor='10');


--
-- Name: log_heads; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.log_heads (
    workspace_id integer NOT NULL,
    "position" bigint DEFAULT 0 NOT NULL,
    recorded_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


--
-- Name: messages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.messages (
    "position" bigint NOT NULL,
    workspace_id integer NOT NULL,
    chars integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    run_id text COLLATE pg_catalog."C",
    body text NOT NULL
);
ALTER TABLE ONLY public.messages ALTER COLUMN body SET COMPRESSION lz4;


--
-- Name: migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.migrations (
    name character varying(255) NOT NULL,
    "timestamp" character varying(255) NOT NULL
);


--
-- Name: migrations_lock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.migrations_lock (
    id character varying(255) NOT NULL,
    is_locked integer DEFAULT 0 NOT NULL
);


--
-- Name: orders; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.orders (
    workspace_id integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    order_id text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    kind text NOT NULL,
    issued_by text NOT NULL COLLATE pg_catalog."C",
    run_id text COLLATE pg_catalog."C",
    batch text COLLATE pg_catalog."C",
    idempotency_key text COLLATE pg_catalog."C",
    pending boolean DEFAULT true NOT NULL
);


--
-- Name: presence; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.presence (
    workspace_id integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    seen_at bigint NOT NULL,
    heartbeat_at bigint NOT NULL,
    every_seconds double precision NOT NULL,
    inbox_at bigint NOT NULL
)
WITH (fillfactor='50');


--
-- Name: rebuilds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rebuilds (
    workspace_id integer NOT NULL,
    generation integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    fold_version integer NOT NULL,
    state text DEFAULT 'running'::text NOT NULL,
    done bigint DEFAULT 0 NOT NULL,
    error text,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    holder text,
    held_until timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    CONSTRAINT rebuilds_state_check CHECK ((state = ANY (ARRAY['running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
)
WITH (fillfactor='50');


--
-- Name: sections; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sections (
    workspace_id integer NOT NULL,
    generation integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    section text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL,
    terse text NOT NULL,
    brief text NOT NULL,
    trimmed text NOT NULL,
    "full" text NOT NULL
)
WITH (fillfactor='70', toast_tuple_target='4000');
ALTER TABLE ONLY public.sections ALTER COLUMN state SET COMPRESSION lz4;
ALTER TABLE ONLY public.sections ALTER COLUMN terse SET COMPRESSION lz4;
ALTER TABLE ONLY public.sections ALTER COLUMN brief SET COMPRESSION lz4;
ALTER TABLE ONLY public.sections ALTER COLUMN trimmed SET COMPRESSION lz4;
ALTER TABLE ONLY public.sections ALTER COLUMN "full" SET COMPRESSION lz4;


--
-- Name: summaries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.summaries (
    workspace_id integer NOT NULL,
    generation integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    pulse text NOT NULL,
    card text NOT NULL,
    core text NOT NULL
)
WITH (fillfactor='50');
ALTER TABLE ONLY public.summaries ALTER COLUMN card SET COMPRESSION lz4;
ALTER TABLE ONLY public.summaries ALTER COLUMN core SET COMPRESSION lz4;


--
-- Name: tokens; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tokens (
    workspace_id integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    instance_id text COLLATE pg_catalog."C",
    machine text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    CONSTRAINT tokens_kind_check CHECK ((kind = ANY (ARRAY['ops'::text, 'agent'::text, 'runner'::text])))
);


--
-- Name: webhook_deliveries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_deliveries (
    workspace_id integer NOT NULL,
    id text DEFAULT ('msg_'::text || replace((gen_random_uuid())::text, '-'::text, ''::text)) NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    body text,
    state text DEFAULT 'pending'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    error text,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    offer_at timestamp with time zone DEFAULT now() NOT NULL,
    held_until timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT webhook_deliveries_state_check CHECK ((state = ANY (ARRAY['pending'::text, 'delivered'::text, 'failed'::text])))
);


--
-- Name: webhook_spells; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_spells (
    workspace_id integer NOT NULL,
    instance_id text NOT NULL COLLATE pg_catalog."C",
    mark text NOT NULL
);


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhooks (
    workspace_id integer NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    types text[] NOT NULL,
    "position" bigint NOT NULL,
    judged_at bigint NOT NULL,
    looked boolean DEFAULT false NOT NULL,
    turn uuid DEFAULT gen_random_uuid() NOT NULL
)
WITH (fillfactor='10');


--
-- Name: workspaces; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.workspaces (
    id integer NOT NULL,
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: workspaces_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.workspaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.workspaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Data for Name: agents; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.agents VALUES (1, 'shop-9fbff3b0-1', 'shop', 'lead', 'local', 2, false, false, '{}');
INSERT INTO public.agents VALUES (1, 'lead', 'lead', NULL, NULL, 1, false, true, '{}');
INSERT INTO public.agents VALUES (1, 'payroll-e9f2c368-1', 'payroll', 'lead', 'local', 12, false, false, '{}');
INSERT INTO public.agents VALUES (1, 'notes-64d2a1ed', 'Notes', 'lead', 'local', 15, false, false, '{}');


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.events VALUES (1, '2026-12-26 21:15:32.164+00', '2026-12-26 21:15:32.164+00', 1, 1, 'lead', NULL, NULL, 'agent.registered', '{"name":"lead","config":{}}');
INSERT INTO public.events VALUES (2, '2026-12-26 21:15:44.111+00', '2026-12-26 21:15:44.111+00', 1, 1, 'shop-9fbff3b0-1', NULL, NULL, 'agent.registered', '{"name":"shop","supervisorId":"lead","config":{},"machine":"local"}');
INSERT INTO public.events VALUES (3, '2026-12-26 21:15:44.092+00', '2026-12-26 21:15:44.126+00', 1, 1, 'shop-9fbff3b0-1', '62ae3748-f225-45ab-88b8-2ba239417bf5', '8MtfARlLWSeCBL11bDN/Dy', 'agent.connected', '{"host":"laptop","engine":"claude-code","actsAsLead":false,"orders":"hooks","reportsCost":false,"reportsTokens":true}');
INSERT INTO public.events VALUES (4, '2026-12-26 21:15:44.093+00', '2026-12-26 21:15:44.126+00', 1, 1, 'shop-9fbff3b0-1', '5c0983ba-35e1-49ad-9a10-3c45ad438488', 'v5aKnHqEtRWtQ/ADFNSuML', 'tree.observed', '{"repo":{"name":"shop","host":"laptop","path":"/home/owner/shop"},"branch":"main","head":"ab4feac80b5ea419dd890c6330e853ded0baac37","unpushed":0,"files":[]}');
INSERT INTO public.events VALUES (5, '2026-12-26 21:15:44.297+00', '2026-12-26 21:15:44.304+00', 1, 1, 'shop-9fbff3b0-1', '8316c6a5-f4a4-4cae-9005-ae8003754ff9', 'GwCQDICkGMt2R5mOjKE5Xa', 'run.started', '{"runId":"turn-013254e2","objective":"Fix #7"}');
INSERT INTO public.events VALUES (6, '2026-12-26 21:15:44.297+00', '2026-12-26 21:15:44.304+00', 1, 1, 'shop-9fbff3b0-1', '26b15c15-072f-4699-aab6-090e4ea94788', '20jz7ET9zjNbGy5G5xZLje', 'tree.observed', '{"runId":"turn-013254e2","repo":{"name":"shop","host":"laptop","path":"/home/owner/shop"},"branch":"main","head":"ab4feac80b5ea419dd890c6330e853ded0baac37","unpushed":0,"baseline":true,"files":[]}');
INSERT INTO public.events VALUES (7, '2026-12-26 21:15:44.297+00', '2026-12-26 21:15:44.304+00', 1, 1, 'shop-9fbff3b0-1', 'd0aebe75-c034-467d-a8c5-cdceeb6ec6a0', 'akJjjlqdt14NEwr1CmUooJ', 'work.started', '{"runId":"turn-013254e2","key":"#7","source":"prompt"}');
INSERT INTO public.events VALUES (8, '2026-12-26 21:15:44.297+00', '2026-12-26 21:15:44.304+00', 1, 1, 'shop-9fbff3b0-1', 'b6b87521-5033-45db-9fe6-e71e3571d120', 'ezlcgfLlb306BZIqcCmHGF', 'message.recorded', '{"runId":"turn-013254e2","role":"user","chars":6}');
INSERT INTO public.events VALUES (9, '2026-12-26 21:15:44.427+00', '2026-12-26 21:15:44.434+00', 1, 1, 'shop-9fbff3b0-1', '255b4f54-1ca8-4e10-ba4a-2dccafe0af88', 'c6i1boN+VCAAYyz541kWtK', 'run.progressed', '{"runId":"turn-013254e2","note":"Write /home/owner/shop/cart.ts"}');
INSERT INTO public.events VALUES (10, '2026-12-26 21:15:44.541+00', '2026-12-26 21:15:44.547+00', 1, 1, 'shop-9fbff3b0-1', '56e29a7c-dbba-40ad-868d-14fdbcda3142', 'yHTE4UquPwktnav/QUp2ck', 'run.progressed', '{"runId":"turn-013254e2","note":"Write /home/owner/shop/cart.ts"}');
INSERT INTO public.events VALUES (11, '2026-12-26 21:15:44.541+00', '2026-12-26 21:15:44.547+00', 1, 1, 'shop-9fbff3b0-1', '2d6e248f-5677-48ce-ba69-c15a850ebbca', 'x/wMKBppGhGgvtx3EO33dV', 'tree.observed', '{"runId":"turn-013254e2","repo":{"name":"shop","host":"laptop","path":"/home/owner/shop"},"branch":"main","head":"ab4feac80b5ea419dd890c6330e853ded0baac37","unpushed":0,"files":[{"path":"cart.ts","status":"untracked","hash":"8f67aeb8926b53c7","modifiedAt":"2026-12-26T21:15:44.444Z"}]}');
INSERT INTO public.events VALUES (12, '2026-12-26 21:15:44.716+00', '2026-12-26 21:15:44.716+00', 1, 1, 'payroll-e9f2c368-1', NULL, NULL, 'agent.registered', '{"name":"payroll","supervisorId":"lead","config":{},"machine":"local"}');
INSERT INTO public.events VALUES (13, '2026-12-26 21:15:44.7+00', '2026-12-26 21:15:44.724+00', 1, 1, 'payroll-e9f2c368-1', 'b5fb5732-31c9-4bb1-b302-845a81dba1a0', 'Vh5SjubG//6AGUdiSiuokA', 'agent.connected', '{"host":"laptop","engine":"claude-code","actsAsLead":false,"orders":"hooks","reportsCost":false,"reportsTokens":true}');
INSERT INTO public.events VALUES (14, '2026-12-26 21:15:44.7+00', '2026-12-26 21:15:44.724+00', 1, 1, 'payroll-e9f2c368-1', 'c5a1c8c2-f0d9-4f98-a917-5d0995d2b9ff', '0kj0UYoc6OS8cs4aAcI1LA', 'tree.observed', '{"repo":{"name":"payroll","host":"laptop","path":"/home/owner/payroll"},"branch":"main","head":"ab4feac80b5ea419dd890c6330e853ded0baac37","unpushed":0,"files":[]}');
INSERT INTO public.events VALUES (15, '2026-12-26 21:15:44.982+00', '2026-12-26 21:15:44.982+00', 1, 1, 'notes-64d2a1ed', NULL, NULL, 'agent.registered', '{"name":"Notes","supervisorId":"lead","config":{},"machine":"local"}');
INSERT INTO public.events VALUES (16, '2026-12-26 21:15:44.938+00', '2026-12-26 21:15:44.996+00', 1, 1, 'notes-64d2a1ed', 'a38f060e-c1af-4ee4-abc2-a7453db1217e', 'y4d+3ZJoJ82BSHUEz0KVJ9', 'agent.connected', '{"host":"laptop","engine":"sleep","orders":"loop","reportsCost":false,"reportsTokens":false,"enforcesAuthority":false}');
INSERT INTO public.events VALUES (17, '2026-12-26 21:15:45.323+00', '2026-12-26 21:15:45.323+00', 1, 1, 'notes-64d2a1ed', NULL, NULL, 'order.issued', '{"orderId":"ord-flzin1eg1f","by":"lead","kind":"goal","runId":"run-g6rh3l8flp","objective":"Sort the notes"}');
INSERT INTO public.events VALUES (18, '2026-12-26 21:15:45.411+00', '2026-12-26 21:15:45.428+00', 1, 1, 'notes-64d2a1ed', 'bf37be3f-f5b1-445f-9216-594c557695d4', 'ykbDPIZoq51x4V4bdv1v37', 'run.started', '{"runId":"run-g6rh3l8flp","objective":"Sort the notes","maxIterations":10}');
INSERT INTO public.events VALUES (19, '2026-12-26 21:15:45.439+00', '2026-12-26 21:15:45.47+00', 1, 1, 'notes-64d2a1ed', '2b48f87b-1f62-4663-a80d-ad42d066af48', 'PbB3y/Xp7nZNgm/c5GiMyz', 'tree.observed', '{"runId":"run-g6rh3l8flp","repo":{"name":"notes","host":"laptop","path":"/home/owner/notes"},"baseline":true,"error":"fatal: not a git repository (or any parent up to mount point /)\nStopping at filesystem boundary (GIT_DISCOVERY_ACROSS_FILESYSTEM not set)."}');
INSERT INTO public.events VALUES (20, '2026-12-26 21:15:45.44+00', '2026-12-26 21:15:45.47+00', 1, 1, 'notes-64d2a1ed', 'aa1df739-ef80-4e9e-91df-53191f80d2f2', 'ByKXrqU2QUFUyLLQa5yqgR', 'run.progressed', '{"runId":"run-g6rh3l8flp","iteration":1,"note":"Iteration 1 of at most 10"}');
INSERT INTO public.events VALUES (21, '2026-12-26 21:15:45.441+00', '2026-12-26 21:15:45.47+00', 1, 1, 'notes-64d2a1ed', '70c6c821-5fa1-445c-9a9c-1d22f88812a8', 'Q/qPCpKesHjoMBWx2TrzyL', 'message.recorded', '{"runId":"run-g6rh3l8flp","role":"user","chars":14}');


--
-- Data for Name: facts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.facts VALUES (1, 1, 'shop-9fbff3b0-1', 'work:#7', '{"key":"#7","source":"prompt","status":"running","at":1798319744297,"since":1798319744297,"runId":"turn-013254e2"}');
INSERT INTO public.facts VALUES (1, 1, 'shop-9fbff3b0-1', 'run:turn-013254e2', '{"state":"open","outline":{"runId":"turn-013254e2","objective":"Fix #7","stretch":{"firstRunId":"turn-013254e2","startedAt":1798319744297},"startedAt":1798319744297},"firstPosition":5,"tally":{"messages":{"count":0,"chars":0},"usage":{},"lastPosition":5},"startPosition":5,"workKey":"#7","changedPaths":["cart.ts"],"moreChangedPaths":false}');
INSERT INTO public.facts VALUES (1, 1, 'notes-64d2a1ed', 'run:run-g6rh3l8flp', '{"state":"open","outline":{"runId":"run-g6rh3l8flp","objective":"Sort the notes","maxIterations":10,"stretch":{"firstRunId":"run-g6rh3l8flp","startedAt":1798319745411},"startedAt":1798319745411},"firstPosition":17,"tally":{"messages":{"count":0,"chars":0},"usage":{},"lastPosition":17},"goal":{},"startPosition":18}');


--
-- Data for Name: fold_failures; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: generations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.generations VALUES (1, 1, 1, 'live', 21, 0);


--
-- Data for Name: log_heads; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.log_heads VALUES (1, 21, '2026-12-26 21:15:45.47+00');


--
-- Data for Name: messages; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.messages VALUES (8, 1, 6, 'shop-9fbff3b0-1', 'user', 'turn-013254e2', 'Fix #7');
INSERT INTO public.messages VALUES (21, 1, 14, 'notes-64d2a1ed', 'user', 'run-g6rh3l8flp', 'Sort the notes');


--
-- Data for Name: migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.migrations VALUES ('001-log-and-views', '2026-12-26T21:15:30.821Z');
INSERT INTO public.migrations VALUES ('002-operations', '2026-12-26T21:15:30.826Z');
INSERT INTO public.migrations VALUES ('003-webhooks', '2026-12-26T21:15:30.832Z');


--
-- Data for Name: migrations_lock; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.migrations_lock VALUES ('migration_lock', 0);


--
-- Data for Name: orders; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.orders VALUES (1, 'notes-64d2a1ed', 'ord-flzin1eg1f', 17, 'goal', 'lead', 'run-g6rh3l8flp', NULL, NULL, false);


--
-- Data for Name: presence; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.presence VALUES (1, 'shop-9fbff3b0-1', 1798319744530, 0, 0, 1798319744530);
INSERT INTO public.presence VALUES (1, 'notes-64d2a1ed', 1798319745911, 1798319745013, 20, 1798319745911);


--
-- Data for Name: rebuilds; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: sections; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.sections VALUES (1, 1, 'lead', 'work', '{"recent":[],"count":0,"buckets":{}}', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0');
INSERT INTO public.sections VALUES (1, 1, 'lead', 'runs', '{"recent":[],"count":0}', ',"runsCount":0', ',"runsCount":0', ',"runsCount":0', ',"runsCount":0');
INSERT INTO public.sections VALUES (1, 1, 'lead', 'repo', 'null', ',"repo":null', ',"repo":null', ',"repo":null', ',"repo":null');
INSERT INTO public.sections VALUES (1, 1, 'lead', 'acts', '{"recent":[],"count":0,"flagged":{"position":0,"acts":0,"irreversible":0,"violations":0},"acknowledged":{"position":0,"acts":0,"irreversible":0,"violations":0}}', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0');
INSERT INTO public.sections VALUES (1, 1, 'lead', 'config', '{"name":"lead","config":{}}', ',"mergeAuthority":"unset"', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}');
INSERT INTO public.sections VALUES (1, 1, 'lead', 'connectivity', '{}', '', '', '', '');
INSERT INTO public.sections VALUES (1, 1, 'lead', 'claims', '{}', '', '', '', '');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'acts', '{"recent":[],"count":0,"flagged":{"position":0,"acts":0,"irreversible":0,"violations":0},"acknowledged":{"position":0,"acts":0,"irreversible":0,"violations":0}}', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'config', '{"name":"shop","supervisorId":"lead","config":{}}', ',"mergeAuthority":"unset"', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'repo', '{"repo":{"name":"shop","host":"laptop","path":"/home/owner/shop"},"snapshot":{"observedAt":1798319744541,"branch":"main","head":"ab4feac80b5ea419dd890c6330e853ded0baac37","unpushed":0,"files":[{"path":"cart.ts","status":"untracked","hash":"8f67aeb8926b53c7","stamp":1798319744444,"dirtySince":1798319744444,"lastChangedAt":1798319744444,"class":"inProgress","runId":"turn-013254e2","workKey":"#7"}],"filesOmitted":0},"previous":{"dirtyFiles":0,"observedAt":1798319744297},"reference":{"firstRunId":"turn-013254e2","kind":"baseline","files":[],"head":"ab4feac80b5ea419dd890c6330e853ded0baac37","partial":false,"departed":true}}', ',"repo":{"dirtyFiles":1,"inProgress":1,"leftover":0,"unattributed":0,"dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","observedAt":"2026-12-26T21:15:44Z","name":"shop","previous":{"dirtyFiles":0,"observedAt":"2026-12-26T21:15:44Z"},"branch":"main","note":"1 dirty file: 1 changed by the open run."}', ',"repo":{"dirtyFiles":1,"inProgress":1,"leftover":0,"unattributed":0,"dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","observedAt":"2026-12-26T21:15:44Z","name":"shop","previous":{"dirtyFiles":0,"observedAt":"2026-12-26T21:15:44Z"},"branch":"main","note":"1 dirty file: 1 changed by the open run.","files":[{"path":"cart.ts","class":"inProgress","dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","runId":"turn-013254e2","workItem":"#7"}]}', ',"repo":{"dirtyFiles":1,"inProgress":1,"leftover":0,"unattributed":0,"dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","observedAt":"2026-12-26T21:15:44Z","name":"shop","previous":{"dirtyFiles":0,"observedAt":"2026-12-26T21:15:44Z"},"branch":"main","note":"1 dirty file: 1 changed by the open run.","files":[{"path":"cart.ts","class":"inProgress","dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","runId":"turn-013254e2","workItem":"#7"}]}', ',"repo":{"dirtyFiles":1,"inProgress":1,"leftover":0,"unattributed":0,"dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","observedAt":"2026-12-26T21:15:44Z","name":"shop","previous":{"dirtyFiles":0,"observedAt":"2026-12-26T21:15:44Z"},"branch":"main","note":"1 dirty file: 1 changed by the open run.","files":[{"path":"cart.ts","class":"inProgress","dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","runId":"turn-013254e2","workItem":"#7"}]}');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'connectivity', '{"host":"laptop","engine":"claude-code","actsAsLead":false,"orders":"hooks","reportsCost":false,"reportsTokens":true}', '', ',"host":"laptop","engine":"claude-code","orders":"hooks"', ',"host":"laptop","engine":"claude-code","orders":"hooks"', ',"host":"laptop","engine":"claude-code","orders":"hooks"');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'work', '{"current":{"key":"#7","source":"prompt","status":"running","at":1798319744297,"since":1798319744297,"runId":"turn-013254e2"},"recent":[{"key":"#7","source":"prompt","status":"running","at":1798319744297,"since":1798319744297,"runId":"turn-013254e2"}],"buckets":{"running":1},"count":1}', ',"workItem":{"key":"#7","source":"prompt","since":"2026-12-26T21:15:44Z"},"buckets":{"running":1},"workCount":1', ',"workItem":{"key":"#7","source":"prompt","since":"2026-12-26T21:15:44Z"},"buckets":{"running":1},"workCount":1,"work":[{"key":"#7","status":"running","at":"2026-12-26T21:15:44Z","runId":"turn-013254e2"}]', ',"workItem":{"key":"#7","source":"prompt","since":"2026-12-26T21:15:44Z"},"buckets":{"running":1},"workCount":1,"work":[{"key":"#7","status":"running","at":"2026-12-26T21:15:44Z","runId":"turn-013254e2"}]', ',"workItem":{"key":"#7","source":"prompt","since":"2026-12-26T21:15:44Z"},"buckets":{"running":1},"workCount":1,"work":[{"key":"#7","status":"running","at":"2026-12-26T21:15:44Z","runId":"turn-013254e2"}]');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'runs', '{"count":1,"recent":[{"runId":"turn-013254e2","objective":"Fix #7","stretch":{"firstRunId":"turn-013254e2","startedAt":1798319744297},"startedAt":1798319744297}]}', ',"latest":"Fix #7","runsCount":1', ',"latest":"Fix #7","runsCount":1,"runs":[{"runId":"turn-013254e2","objective":"Fix #7","startedAt":"2026-12-26T21:15:44Z"}]', ',"latest":"Fix #7","runsCount":1,"runs":[{"runId":"turn-013254e2","objective":"Fix #7","startedAt":"2026-12-26T21:15:44Z"}]', ',"latest":"Fix #7","runsCount":1,"runs":[{"runId":"turn-013254e2","objective":"Fix #7","startedAt":"2026-12-26T21:15:44Z"}]');
INSERT INTO public.sections VALUES (1, 1, 'shop-9fbff3b0-1', 'claims', '{"item":{"repo":"shop","key":"#7"},"checkout":{"id":"NtixnA7YWDCfRo66","repo":"shop","runOpen":true,"files":["cart.ts"]}}', '', '', '', '');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'work', '{"recent":[],"count":0,"buckets":{}}', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'runs', '{"recent":[],"count":0}', ',"runsCount":0', ',"runsCount":0', ',"runsCount":0', ',"runsCount":0');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'acts', '{"recent":[],"count":0,"flagged":{"position":0,"acts":0,"irreversible":0,"violations":0},"acknowledged":{"position":0,"acts":0,"irreversible":0,"violations":0}}', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'config', '{"name":"payroll","supervisorId":"lead","config":{}}', ',"mergeAuthority":"unset"', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'repo', '{"repo":{"name":"payroll","host":"laptop","path":"/home/owner/payroll"},"snapshot":{"observedAt":1798319744700,"branch":"main","head":"ab4feac80b5ea419dd890c6330e853ded0baac37","unpushed":0,"files":[],"filesOmitted":0}}', ',"repo":{"dirtyFiles":0,"inProgress":0,"leftover":0,"unattributed":0,"observedAt":"2026-12-26T21:15:44Z","name":"payroll","branch":"main","note":"Clean when observed."}', ',"repo":{"dirtyFiles":0,"inProgress":0,"leftover":0,"unattributed":0,"observedAt":"2026-12-26T21:15:44Z","name":"payroll","branch":"main","note":"Clean when observed."}', ',"repo":{"dirtyFiles":0,"inProgress":0,"leftover":0,"unattributed":0,"observedAt":"2026-12-26T21:15:44Z","name":"payroll","branch":"main","note":"Clean when observed."}', ',"repo":{"dirtyFiles":0,"inProgress":0,"leftover":0,"unattributed":0,"observedAt":"2026-12-26T21:15:44Z","name":"payroll","branch":"main","note":"Clean when observed."}');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'connectivity', '{"host":"laptop","engine":"claude-code","actsAsLead":false,"orders":"hooks","reportsCost":false,"reportsTokens":true}', '', ',"host":"laptop","engine":"claude-code","orders":"hooks"', ',"host":"laptop","engine":"claude-code","orders":"hooks"', ',"host":"laptop","engine":"claude-code","orders":"hooks"');
INSERT INTO public.sections VALUES (1, 1, 'payroll-e9f2c368-1', 'claims', '{"checkout":{"id":"s22obddxENi3eyKD","repo":"payroll","runOpen":false,"files":[]}}', '', '', '', '');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'work', '{"recent":[],"count":0,"buckets":{}}', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0', ',"workItem":null,"buckets":{},"workCount":0');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'acts', '{"recent":[],"count":0,"flagged":{"position":0,"acts":0,"irreversible":0,"violations":0},"acknowledged":{"position":0,"acts":0,"irreversible":0,"violations":0}}', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0', ',"irreversibleActs":0,"actsCount":0');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'config', '{"name":"Notes","supervisorId":"lead","config":{}}', ',"mergeAuthority":"unset"', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}', ',"mergeAuthority":"unset","config":{}');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'connectivity', '{"host":"laptop","engine":"sleep","orders":"loop","reportsCost":false,"reportsTokens":false,"enforcesAuthority":false}', '', ',"host":"laptop","engine":"sleep","orders":"loop"', ',"host":"laptop","engine":"sleep","orders":"loop"', ',"host":"laptop","engine":"sleep","orders":"loop"');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'runs', '{"count":1,"recent":[{"runId":"run-g6rh3l8flp","objective":"Sort the notes","maxIterations":10,"stretch":{"firstRunId":"run-g6rh3l8flp","startedAt":1798319745411},"startedAt":1798319745411}]}', ',"latest":"Sort the notes","runsCount":1', ',"latest":"Sort the notes","runsCount":1,"runs":[{"runId":"run-g6rh3l8flp","objective":"Sort the notes","maxIterations":10,"startedAt":"2026-12-26T21:15:45Z"}]', ',"latest":"Sort the notes","runsCount":1,"runs":[{"runId":"run-g6rh3l8flp","objective":"Sort the notes","maxIterations":10,"startedAt":"2026-12-26T21:15:45Z"}]', ',"latest":"Sort the notes","runsCount":1,"runs":[{"runId":"run-g6rh3l8flp","objective":"Sort the notes","maxIterations":10,"startedAt":"2026-12-26T21:15:45Z"}]');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'repo', '{"repo":{"name":"notes","host":"laptop","path":"/home/owner/notes"},"failure":{"error":"fatal: not a git repository (or any parent up to mount point /)\nStopping at filesystem boundary (GIT_DISCOVERY_ACROSS_FILESYSTEM not set).","observedAt":1798319745439}}', ',"repo":{"error":"fatal: not a git repository (or any parent up to mount point /)…[+75 chars]","observedAt":"2026-12-26T21:15:45Z","name":"notes"}', ',"repo":{"error":"fatal: not a git repository (or any parent up to mount point /)…[+75 chars]","observedAt":"2026-12-26T21:15:45Z","name":"notes"}', ',"repo":{"error":"fatal: not a git repository (or any parent up to mount point /)\nStopping at filesystem boundary (GIT_DISCOVERY_ACROSS_F…[+19 chars]","observedAt":"2026-12-26T21:15:45Z","name":"notes"}', ',"repo":{"error":"fatal: not a git repository (or any parent up to mount point /)\nStopping at filesystem boundary (GIT_DISCOVERY_ACROSS_FILESYSTEM not set).","observedAt":"2026-12-26T21:15:45Z","name":"notes"}');
INSERT INTO public.sections VALUES (1, 1, 'notes-64d2a1ed', 'claims', '{"checkout":{"id":"ZTX3xUvxtBMoZ6CL","repo":"notes","runOpen":true,"files":[]}}', '', '', '', '');


--
-- Data for Name: summaries; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.summaries VALUES (1, 1, 'lead', '[0,0,0,0,"",0,0,900000,3600000,1,0,0,0,0,0,129,""]', ',"workItem":null,"buckets":{},"workCount":0
,"runsCount":0
,"repo":null
,"irreversibleActs":0,"actsCount":0
,"mergeAuthority":"unset"

{"gist":"no item | tree unknown","sizes":[[43,43,43,43],[14,14,14,14],[12,12,12,12],[35,35,35,35],[25,37,37,37],[0,0,0,0]]}', '{"changedAt":1,"pending":[],"messages":{"count":0,"chars":0},"usage":{}}');
INSERT INTO public.summaries VALUES (1, 1, 'shop-9fbff3b0-1', '[0,1798319744547,0,1798319744547,"",0,0,900000,3600000,11,0,0,0,0,0,383,"eC2WGpNeW2"]', ',"workItem":{"key":"#7","source":"prompt","since":"2026-12-26T21:15:44Z"},"buckets":{"running":1},"workCount":1
,"latest":"Fix #7","runsCount":1
,"repo":{"dirtyFiles":1,"inProgress":1,"leftover":0,"unattributed":0,"dirtySince":"2026-12-26T21:15:44Z","lastChangedAt":"2026-12-26T21:15:44Z","observedAt":"2026-12-26T21:15:44Z"}
,"irreversibleActs":0,"actsCount":0
,"mergeAuthority":"unset"

{"gist":"#7 | 1 inProgress","sizes":[[111,204,204,204],[32,123,123,123],[324,489,489,489],[35,35,35,35],[25,37,37,37],[0,56,56,56]],"step":"Write /home/owner/shop/cart.ts"}', '{"changedAt":11,"contactAt":1798319744547,"open":{"runId":"turn-013254e2","progressAt":1798319744547,"step":"Write /home/owner/shop/cart.ts","tally":{"messages":{"count":1,"chars":6},"usage":{},"lastPosition":11}},"lastRunPosition":5,"pending":[],"messages":{"count":1,"chars":6},"usage":{}}');
INSERT INTO public.summaries VALUES (1, 1, 'payroll-e9f2c368-1', '[0,1798319744724,0,0,"",0,0,900000,3600000,14,0,0,0,0,0,222,"jkMIp2rpZz"]', ',"workItem":null,"buckets":{},"workCount":0
,"runsCount":0
,"repo":{"dirtyFiles":0,"inProgress":0,"leftover":0,"unattributed":0,"observedAt":"2026-12-26T21:15:44Z"}
,"irreversibleActs":0,"actsCount":0
,"mergeAuthority":"unset"

{"gist":"no item | clean","sizes":[[43,43,43,43],[14,14,14,14],[168,168,168,168],[35,35,35,35],[25,37,37,37],[0,56,56,56]]}', '{"changedAt":14,"contactAt":1798319744724,"pending":[],"messages":{"count":0,"chars":0},"usage":{}}');
INSERT INTO public.summaries VALUES (1, 1, 'notes-64d2a1ed', '[0,1798319745470,0,1798319745470,"",0,0,900000,3600000,21,0,0,0,0,0,276,"2F0rPUs5O5"]', ',"workItem":null,"buckets":{},"workCount":0
,"latest":"Sort the notes","runsCount":1
,"repo":{"error":"fatal: not a git repository (or any parent up to mount point /)…[+75 chars]","observedAt":"2026-12-26T21:15:45Z"}
,"irreversibleActs":0,"actsCount":0
,"mergeAuthority":"unset"

{"gist":"no item | tree unknown","sizes":[[43,43,43,43],[40,159,159,159],[148,148,205,210],[35,35,35,35],[25,37,37,37],[0,49,49,49]],"step":"Iteration 1 of at most 10","iteration":1}', '{"changedAt":21,"contactAt":1798319745470,"open":{"runId":"run-g6rh3l8flp","progressAt":1798319745470,"iteration":1,"step":"Iteration 1 of at most 10","tally":{"messages":{"count":1,"chars":14},"usage":{},"lastPosition":21}},"lastRunPosition":18,"pending":[],"messages":{"count":1,"chars":14},"usage":{}}');


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.tokens VALUES (1, 'tok-7yyyrj2fxf', 'A07AUjx2gxNb1JmwRhd+Ksc4kOsc2psw/lKe49USGrI=', 'ops', NULL, NULL, '2026-12-26 21:15:32.135475+00', NULL);
INSERT INTO public.tokens VALUES (1, 'tok-5kzwjwc055', 'TDLTHraCOqWVEti1mCMl/6FN2KHQcy3IOIkcpJKIpsM=', 'agent', 'lead', NULL, '2026-12-26 21:15:32.135475+00', NULL);
INSERT INTO public.tokens VALUES (1, 'tok-xd4jnmazyi', 'J4oClVRUa8fBu5VFRcKenfNPByCHQkYK8PJouIa1Qfw=', 'runner', 'lead', 'local', '2026-12-26 21:15:32.135475+00', NULL);
INSERT INTO public.tokens VALUES (1, 'tok-dbrndfnjnk', 'pMwDbOKDmJHTcgY1H/gVlWCQrqIFaDXzDFJX8F85T2w=', 'agent', 'shop-9fbff3b0-1', NULL, '2026-12-26 21:15:44.107029+00', NULL);
INSERT INTO public.tokens VALUES (1, 'tok-icoekp3amu', 'VAd9jvtnZ+CndtufDD99nibee/AJo4fyNH2acAfAPfw=', 'agent', 'payroll-e9f2c368-1', NULL, '2026-12-26 21:15:44.712108+00', NULL);
INSERT INTO public.tokens VALUES (1, 'tok-pfuu8pqzy7', 'NTPfv8fLTX3d7sRhIHI8plG8XLPp9TJel/7Gf/U8O7Q=', 'agent', 'notes-64d2a1ed', NULL, '2026-12-26 21:15:44.972838+00', NULL);


--
-- Data for Name: webhook_deliveries; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: webhook_spells; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: workspaces; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.workspaces OVERRIDING SYSTEM VALUE VALUES (1, 'default', '2026-12-26 21:15:32.135475+00');


--
-- Name: workspaces_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.workspaces_id_seq', 1, true);


--
-- Name: agents agents_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (workspace_id, instance_id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (workspace_id, "position");


--
-- Name: facts facts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.facts
    ADD CONSTRAINT facts_pkey PRIMARY KEY (workspace_id, generation, instance_id, key);


--
-- Name: fold_failures fold_failures_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fold_failures
    ADD CONSTRAINT fold_failures_pkey PRIMARY KEY (workspace_id, generation, "position");


--
-- Name: generations generations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.generations
    ADD CONSTRAINT generations_pkey PRIMARY KEY (workspace_id, generation);


--
-- Name: log_heads log_heads_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.log_heads
    ADD CONSTRAINT log_heads_pkey PRIMARY KEY (workspace_id);


--
-- Name: messages messages_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (workspace_id, instance_id, "position");


--
-- Name: migrations_lock migrations_lock_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.migrations_lock
    ADD CONSTRAINT migrations_lock_pkey PRIMARY KEY (id);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);


--
-- Name: orders orders_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (workspace_id, instance_id, order_id);


--
-- Name: presence presence_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.presence
    ADD CONSTRAINT presence_pkey PRIMARY KEY (workspace_id, instance_id);


--
-- Name: rebuilds rebuilds_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rebuilds
    ADD CONSTRAINT rebuilds_pkey PRIMARY KEY (workspace_id, generation);


--
-- Name: rebuilds rebuilds_workspace_id_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rebuilds
    ADD CONSTRAINT rebuilds_workspace_id_id_key UNIQUE (workspace_id, id);


--
-- Name: sections sections_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sections
    ADD CONSTRAINT sections_pkey PRIMARY KEY (workspace_id, generation, instance_id, section);


--
-- Name: summaries summaries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.summaries
    ADD CONSTRAINT summaries_pkey PRIMARY KEY (workspace_id, generation, instance_id);


--
-- Name: tokens tokens_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (workspace_id, id);


--
-- Name: webhook_deliveries webhook_deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (workspace_id, id);


--
-- Name: webhook_spells webhook_spells_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_spells
    ADD CONSTRAINT webhook_spells_pkey PRIMARY KEY (workspace_id, instance_id);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (workspace_id);


--
-- Name: workspaces workspaces_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_name_key UNIQUE (name);


--
-- Name: workspaces workspaces_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workspaces
    ADD CONSTRAINT workspaces_pkey PRIMARY KEY (id);


--
-- Name: agents_by_supervisor; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX agents_by_supervisor ON public.agents USING btree (workspace_id, supervisor_id, closed);


--
-- Name: agents_that_lead; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX agents_that_lead ON public.agents USING btree (workspace_id, supervisor_id) WHERE leads;


--
-- Name: events_by_agent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_by_agent ON public.events USING btree (workspace_id, instance_id, "position");


--
-- Name: events_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX events_by_id ON public.events USING btree (workspace_id, instance_id, id) WHERE (id IS NOT NULL);


--
-- Name: events_of_roster; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_of_roster ON public.events USING btree (workspace_id, instance_id, "position") WHERE (type = ANY (ARRAY['agent.registered'::text, 'agent.changed'::text]));


--
-- Name: one_live_generation; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_live_generation ON public.generations USING btree (workspace_id) WHERE (state = 'live'::text);


--
-- Name: one_running_rebuild; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_running_rebuild ON public.rebuilds USING btree (workspace_id) WHERE (state = 'running'::text);


--
-- Name: orders_by_batch; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_batch ON public.orders USING btree (workspace_id, batch) WHERE (batch IS NOT NULL);


--
-- Name: orders_by_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_key ON public.orders USING btree (workspace_id, idempotency_key) WHERE (idempotency_key IS NOT NULL);


--
-- Name: orders_by_run; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_by_run ON public.orders USING btree (workspace_id, run_id) WHERE (run_id IS NOT NULL);


--
-- Name: orders_pending; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX orders_pending ON public.orders USING btree (workspace_id, instance_id, "position") WHERE pending;


--
-- Name: tokens_revoked; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX tokens_revoked ON public.tokens USING btree (revoked_at) WHERE (revoked_at IS NOT NULL);


--
-- Name: webhook_deliveries_by_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_deliveries_by_age ON public.webhook_deliveries USING btree (workspace_id, created_at);


--
-- Name: webhook_deliveries_to_offer; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX webhook_deliveries_to_offer ON public.webhook_deliveries USING btree (offer_at) WHERE (state = 'pending'::text);


--
-- Name: events append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_rewrite();


--
-- Name: messages append_only; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON public.messages FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_rewrite();


--
-- Name: generations generations_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.generations
    ADD CONSTRAINT generations_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(id);


--
-- Name: log_heads log_heads_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.log_heads
    ADD CONSTRAINT log_heads_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(id);


--
-- Name: rebuilds rebuilds_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rebuilds
    ADD CONSTRAINT rebuilds_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(id);


--
-- Name: tokens tokens_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(id);


--
-- Name: webhook_deliveries webhook_deliveries_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.webhooks(workspace_id) ON DELETE CASCADE;


--
-- Name: webhook_spells webhook_spells_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_spells
    ADD CONSTRAINT webhook_spells_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.webhooks(workspace_id) ON DELETE CASCADE;


--
-- Name: webhooks webhooks_workspace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_workspace_id_fkey FOREIGN KEY (workspace_id) REFERENCES public.workspaces(id);


--
-- PostgreSQL database dump complete
--


