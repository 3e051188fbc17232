import { acknowledgeActs, recordAct } from '../acts/fold-acts.ts';
import { closeAgent, connectAgent, noteContact, setProfile } from '../agents/fold-agent.ts';
import type { EventOf, EventType, LogEvent } from '../events/decode.ts';
import { recordMessage } from '../messages/fold-messages.ts';
import { acceptOrder, issueOrder } from '../orders/fold-orders.ts';
import { noteRunEvent, pauseRun, progressRun, resumeRun } from '../runs/fold-progress.ts';
import { endRun, startRun } from '../runs/fold-runs.ts';
import { reportUsage } from '../runs/fold-usage.ts';
import { observeTree } from '../tree/fold-tree.ts';
import { finishWork, queueWork, startWork } from '../work/fold-work.ts';
import { Draft } from './draft.ts';
import type { Fact, Facts } from './facts.ts';
import type { AgentState } from './state.ts';

type Case<Type extends EventType> = (draft: Draft, event: EventOf<Type>) => void;

const noChange = (): void => {};

const CASES: { [Type in EventType]: Case<Type> } = {
  'agent.registered': setProfile,
  'agent.changed': setProfile,
  'agent.closed': closeAgent,
  'agent.connected': connectAgent,
  'agent.disconnected': noChange,
  'run.started': startRun,
  'run.progressed': progressRun,
  'run.paused': pauseRun,
  'run.resumed': resumeRun,
  'run.ended': endRun,
  'work.queued': queueWork,
  'work.started': startWork,
  'work.finished': finishWork,
  'tree.observed': observeTree,
  'act.recorded': recordAct,
  'acts.acknowledged': acknowledgeActs,
  'message.recorded': recordMessage,
  'usage.reported': reportUsage,
  'order.issued': issueOrder,
  'order.accepted': acceptOrder,
  'log.erased': noChange,
};

/** Pure. `facts` must hold those that `keysOf(event)` and `keysOfState(state)` name. */
export function fold(
  state: AgentState,
  event: LogEvent,
  facts: Facts,
): { state: AgentState; changedFacts: Map<string, Fact> } {
  const draft = new Draft(state, facts);
  (CASES[event.type] as Case<EventType>)(draft, event);
  noteContact(draft, event);
  noteRunEvent(draft, event);
  draft.state.core.changedAt = event.position;
  return draft;
}
