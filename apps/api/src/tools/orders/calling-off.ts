import { newId } from '@muster/db';
import type { Core, ServerEvent } from '@muster/domain';

export const stopOrder = (by: string, runId: string): Extract<ServerEvent, { type: 'order.issued' }> => ({
  type: 'order.issued',
  data: { orderId: newId('ord'), kind: 'stop', by, runId },
});

export const queuedGoals = ({ pending }: Core): string[] => pending.flatMap(({ runId }) => runId ?? []);

export const withdrawal = (by: string, orderId: string, stops?: string): ServerEvent => ({
  type: 'order.withdrawn',
  data: { orderId, by, stops },
});
