import { hostname } from 'node:os';
import type { PilotData } from '@muster/domain';
import type { Client } from '../clients/common/hook-payload.ts';
import type { Conversation } from '../state/conversation.ts';
import type { Step } from './step.ts';

/** The server tells the Lead from this which orders will wait, and which limits cannot hold. */
export function describeConversation(client: Client, conversation: Conversation): PilotData<'agent.connected'> {
  return {
    host: hostname(),
    engine: client,
    actsAsLead: conversation.actsAsLead ?? false,
    orders: conversation.listening ? 'loop' : 'hooks',
    // Neither client gives a cost while a run can still be stopped.
    reportsCost: false,
    reportsTokens: true,
  };
}

export function announce(step: Step): void {
  Object.assign(step.conversation, { connected: true, ended: false, listening: false });
  step.emit('agent.connected', describeConversation(step.hook.client, step.conversation));
}
