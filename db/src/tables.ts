import type { AgentConfig, Order } from '@muster/domain';
import type { Generated } from 'kysely';
import type { OperationsTables } from './operations/index.ts';
import type { WebhookTables } from './webhooks/index.ts';

interface OfAgent {
  workspace_id: number;
  instance_id: string;
}

interface Projected extends OfAgent {
  generation: number;
}

export type TokenKind = 'ops' | 'agent' | 'runner';

export interface Tables extends OperationsTables, WebhookTables {
  workspaces: { id: Generated<number>; name: string; created_at: Generated<Date> };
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
}
