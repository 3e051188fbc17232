import type { AgentConfig } from '../agents/config.ts';
import type { WorkItemRef } from '../events/pilot-events.ts';

/** An order as the inbox delivers it. */
export interface Order {
  orderId: string;
  kind: 'goal' | 'prompt' | 'stop';
  runId?: string;
  objective?: string;
  workItem?: WorkItemRef;
  maxIterations?: number;
  text?: string;
}

export interface Inbox {
  orders: Order[];
  config: AgentConfig;
}
