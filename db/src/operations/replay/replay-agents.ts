import {
  AgentReplay,
  type Decoded,
  EVENT_VERSION,
  type FoldFailure,
  Refusal,
  type StoredEvent,
  tryDecode,
} from '@muster/domain';
import type { Database } from '../../connection/open-database.ts';
import { eventsByAgent } from './events-by-agent.ts';

/** Refuses an event of a later version, since a replay that skipped it would say something false. */
export function decodeKnown(event: StoredEvent): Decoded {
  if (event.version <= EVENT_VERSION) return tryDecode(event);
  throw new Refusal('not_ready', `The event at position ${event.position} is from a newer Muster. Upgrade this one.`);
}

/** One agent, folded from its first event. It reads no view row, so it is independent of the worker. */
export class ReplayedAgent extends AgentReplay {
  readonly failures: FoldFailure[] = [];
  events = 0;

  constructor(readonly instanceId: string) {
    super();
  }

  take(event: StoredEvent): void {
    const failure = this.apply(decodeKnown(event));
    if (failure) this.failures.push(failure);
    this.events++;
  }
}

/** Each of these agents that had an event by the position. Only one is held at a time. */
export async function* replayAgents(
  db: Database,
  workspaceId: number,
  instanceIds: string[],
  upTo: number,
): AsyncGenerator<ReplayedAgent> {
  let agent: ReplayedAgent | undefined;
  for await (const events of eventsByAgent(db, workspaceId, instanceIds, { after: () => 0, upTo })) {
    for (const event of events) {
      if (event.instanceId !== agent?.instanceId) {
        if (agent) yield agent;
        agent = new ReplayedAgent(event.instanceId);
      }
      agent.take(event);
    }
  }
  if (agent) yield agent;
}
