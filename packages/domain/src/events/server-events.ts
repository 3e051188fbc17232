import { z } from 'zod';
import { agentConfig } from '../agents/config.ts';
import { count } from './fields.ts';
import { workItemRef } from './pilot-events.ts';

const profile = { name: z.string(), supervisorId: z.string().optional(), config: agentConfig };

/** The `data` of each event that only the server writes. `by` is the Lead that asked. */
export const serverEventData = {
  'agent.registered': z.object({ ...profile, machine: z.string().optional() }),
  /** Holds the whole profile after the change, so a replay merges nothing. */
  'agent.changed': z.object(profile),
  'agent.closed': z.object({ by: z.string() }),
  'order.issued': z.object({
    orderId: z.string(),
    kind: z.enum(['goal', 'prompt', 'stop']),
    by: z.string(),
    runId: z.string().optional(),
    objective: z.string().optional(),
    workItem: workItemRef.optional(),
    maxIterations: count.optional(),
    batch: z.string().optional(),
    text: z.string().optional(),
    idempotencyKey: z.string().optional(),
  }),
  /** `through` is the position of the newest flagged act that the acknowledgement covers. */
  'acts.acknowledged': z.object({ by: z.string(), through: count }),
  /** Belongs to the workspace, not to an agent. */
  'log.erased': z.object({ kind: z.enum(['redact', 'prune']), events: count, before: z.string().optional() }),
};

export type ServerEventType = keyof typeof serverEventData;
export type ServerData<Type extends ServerEventType> = z.infer<(typeof serverEventData)[Type]>;
export type ServerEvent = { [Type in ServerEventType]: { type: Type; data: ServerData<Type> } }[ServerEventType];

/** The `instanceId` of events that belong to no agent. */
export const NO_AGENT = '';
