import type { Generated } from 'kysely';

export const NOTICE_TYPES = ['agent.needs_input', 'agent.stalled', 'act.irreversible', 'act.violation'] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

export const TEST_NOTICE = 'webhook.test';

export type DeliveryState = 'pending' | 'delivered' | 'failed';

export interface WebhookTables {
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
