import type { AgentConfig, Order } from '@muster/domain';
import type { Generated } from 'kysely';

interface OfAgent {
  workspace_id: number;
  instance_id: string;
}

interface Projected extends OfAgent {
  generation: number;
}

export type TokenKind = 'ops' | 'agent' | 'runner';

export type RebuildState = 'running' | 'done' | 'failed' | 'cancelled';

export const NOTICE_TYPES = ['agent.needs_input', 'agent.stalled', 'act.irreversible', 'act.violation'] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

export const TEST_NOTICE = 'webhook.test';

export type DeliveryState = 'pending' | 'delivered' | 'failed';

/** The name under which `sections` stores an agent's holdings. */
export const HOLDINGS_SECTION = 'claims';

/** The tables that hold a generation's rows. */
export const VIEW_TABLES = ['summaries', 'sections', 'facts', 'fold_failures', 'saved_states', 'past_facts'] as const;

export interface Tables {
  workspaces: {
    id: Generated<number>;
    name: string;
    created_at: Generated<Date>;
    commands_outdated: Generated<boolean>;
  };
  log_heads: { workspace_id: number; position: Generated<number>; recorded_at: Generated<Date> };
  events: OfAgent & {
    position: number;
    id: string | null;
    hash: string | null;
    type: string;
    version: number;
    at: Date;
    recorded_at: Date;
    data: unknown;
  };
  messages: OfAgent & { position: number; role: string; run_id: string | null; chars: number; body: string };
  agents: OfAgent & {
    name: string;
    supervisor_id: string | null;
    config: AgentConfig;
    machine: string | null;
    seq: number;
    closed: boolean;
    leads: boolean;
    retired: boolean;
  };
  orders: OfAgent & {
    order_id: string;
    position: number;
    kind: Order['kind'];
    issued_by: string;
    run_id: string | null;
    batch: string | null;
    idempotency_key: string | null;
    pending: boolean;
  };
  tokens: {
    workspace_id: number;
    id: string;
    hash: string;
    kind: TokenKind;
    instance_id: string | null;
    machine: string | null;
    created_at: Generated<Date>;
    revoked_at: Date | null;
  };
  presence: OfAgent & { seen_at: number; heartbeat_at: number; every_seconds: number; inbox_at: number };
  generations: {
    workspace_id: number;
    generation: number;
    fold_version: number;
    state: 'building' | 'live' | 'retired';
    checkpoint: Generated<number>;
    epoch: Generated<number>;
  };
  summaries: Projected & { pulse: string; card: string; core: string };
  sections: Projected & { section: string; state: string; terse: string; brief: string; trimmed: string; full: string };
  facts: Projected & { key: string; value: string };
  fold_failures: Projected & { position: number; error: string };
  rebuilds: {
    workspace_id: number;
    generation: number;
    id: string;
    fold_version: number;
    state: Generated<RebuildState>;
    done: Generated<number>;
    error: string | null;
    started_at: Generated<Date>;
    ended_at: Date | null;
    holder: string | null;
    held_until: Generated<Date>;
  };
  webhooks: {
    workspace_id: number;
    url: string;
    secret: string;
    types: NoticeType[];
    position: number;
    judged_at: number;
    looked: Generated<boolean>;
    turn: Generated<string>;
  };
  webhook_spells: { workspace_id: number; instance_id: string; mark: string };
  webhook_deliveries: {
    workspace_id: number;
    id: Generated<string>;
    type: string;
    body: string | null;
    state: Generated<DeliveryState>;
    attempts: Generated<number>;
    error: string | null;
    created_at: Generated<Date>;
    offer_at: Generated<Date>;
    held_until: Generated<Date>;
  };
}
