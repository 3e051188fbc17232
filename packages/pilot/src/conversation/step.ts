import type { PilotData, PilotEvent, PilotEventType } from '@muster/domain';
import type { Hook } from '../clients/common/hook-payload.ts';
import type { Reply } from '../clients/common/hook-reply.ts';
import type { Evidence } from '../hook/gather.ts';
import type { Conversation, Run } from '../state/conversation.ts';

export interface StepOptions {
  /** Keeps prompts, answers and questions on this machine. */
  private: boolean;
  /** The model has the `report_work` tool. */
  canReportWork: boolean;
}

/** One hook's work on its conversation: the events that it adds, and its reply to the client. */
export class Step {
  readonly events: PilotEvent[] = [];
  readonly reply: Reply = { context: [] };
  readonly now = Date.now();

  constructor(
    readonly hook: Hook,
    readonly conversation: Conversation,
    readonly evidence: Evidence,
    readonly options: StepOptions,
  ) {}

  get openRun(): Run | undefined {
    return this.conversation.run?.open ? this.conversation.run : undefined;
  }

  /** The event belongs to the open run, if there is one, unless `data` names another. */
  emit<Type extends PilotEventType>(type: Type, data: PilotData<Type>): void {
    this.events.push({ type, data: { runId: this.openRun?.id, ...data } } as PilotEvent);
  }

  /** Words of the user or the model, as far as they may be sent. */
  words(text: string | undefined): string | undefined {
    return this.options.private ? undefined : text;
  }
}
