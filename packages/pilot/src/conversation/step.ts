import type { Inbox, PilotData, PilotEvent } from '@muster/domain';
import type { Act } from '../evidence/acts/act.ts';
import type { Observation } from '../evidence/acts/record.ts';
import type { CallEvidence } from '../evidence/calls/judge.ts';
import type { Probe } from '../evidence/git/probe.ts';
import { type PlainEventType, Reporter } from '../reporter/reporter.ts';
import { type Conversation, conversationIdOf, type RunState } from '../state/conversation.ts';
import type { TranscriptCursor } from '../state/tokens.ts';
import type { Abilities, Reply, Signal } from './signal.ts';

/** All that a step may know of the world. The slow parts are gathered before the seat is locked. */
export interface Evidence extends CallEvidence {
  probe?: Probe;
  inbox?: Inbox;
  /** The inbox was asked for, and no server answered. */
  serverAway?: boolean;
  /** The acts of calls that never reported back, by the call's id. */
  strays?: Map<string, Act[]>;
  /** What else is known of such calls, and of commands in the background. */
  unseen?: Observation[];
  /** The conversation's transcript, read up to its end. */
  transcript?: TranscriptCursor;
}

/** How an agent presents itself to the server. */
export interface Profile {
  host: string;
  engine: string;
  can: Abilities;
}

export interface Circumstances extends Profile {
  now: number;
  newRunId(): string;
  /** Keeps prompts, answers and questions on this machine. */
  private: boolean;
  /** The model has the `report_work` tool. */
  canReportWork: boolean;
}

/** One signal's work on its conversation: the events that it adds, and its reply to the client. */
export class Step {
  readonly events: PilotEvent[] = [];
  readonly reply: Reply = { context: [] };
  readonly reporter: Reporter;
  readonly can: Abilities;
  readonly now: number;

  constructor(
    readonly signal: Signal,
    readonly conversation: Conversation,
    readonly evidence: Evidence,
    readonly circumstances: Circumstances,
  ) {
    this.now = circumstances.now;
    this.can = signal.contextIgnored ? { ...circumstances.can, steer: false } : circumstances.can;
    this.reporter = new Reporter({
      send: (event) => this.events.push(event),
      runId: this.openRun?.id,
      memory: conversation,
      now: () => this.now,
    });
  }

  get openRun(): RunState | undefined {
    return this.conversation.run?.open ? this.conversation.run : undefined;
  }

  emit<Type extends PlainEventType>(type: Type, data: PilotData<Type>): void {
    this.reporter.emit(type, data);
  }

  /** Words of the user or the model, as far as they may be sent. */
  words(text: string | undefined): string | undefined {
    return this.circumstances.private ? undefined : text;
  }

  announce(): void {
    Object.assign(this.conversation, { connected: true, named: true, ended: false, listening: false });
    this.emit('agent.connected', describeConversation(this.circumstances, this.conversation));
  }
}

/** The server tells the Lead from this which orders will wait, and which limits cannot hold. */
export function describeConversation(
  { host, engine, can }: Profile,
  conversation: Conversation,
): PilotData<'agent.connected'> {
  const takesOrders = can.steer || can.continuations > 0;
  return {
    host,
    engine,
    conversationId: conversationIdOf(conversation),
    actsAsLead: conversation.actsAsLead ?? false,
    orders: conversation.listening ? 'loop' : takesOrders ? 'hooks' : 'none',
    reportsCost: can.cost,
    reportsTokens: can.tokens,
    enforcesAuthority: can.deny,
    stopEndsTurn: can.stop,
  };
}
