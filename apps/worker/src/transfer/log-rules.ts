import { LEAD_ID, type WholeEvent } from '@muster/db';
import {
  type Decoded,
  EVENT_VERSION,
  effectsOf,
  LIMITS,
  NO_AGENT,
  quoted,
  TYPES_WITH_BODY,
  tryDecode,
  typesWhere,
} from '@muster/domain';

/** The roster and the orders are made from these, so one that cannot be read is never let in. */
const STRUCTURAL: string[] = typesWhere(
  ({ effects }) => 'place' in effects || 'issue' in effects || 'enqueue' in effects,
);

/** These need no agent: an erasure, and the owner's backlog. */
const OF_THE_WORKSPACE = ['log.erased', ...typesWhere(({ effects }) => 'enqueue' in effects || 'advance' in effects)];

/** What holds of every log that Muster wrote, checked event by event. Each method throws the cause of a breach. */
export class LogRules {
  private readonly supervisors = new Map<string, string | undefined>();
  private recordedAt = -Infinity;
  position = 0;

  constructor(private readonly keepUnreadable: boolean) {}

  admit(event: WholeEvent): void {
    const { position, instanceId, type, version, recordedAt, body } = event;
    if (position !== this.position + 1)
      throw new Error(
        `position is ${position} where ${this.position + 1} is due; a line is missing, repeated or out of order`,
      );
    if (version > EVENT_VERSION)
      throw new Error(`the event has version ${version}, from a newer Muster; upgrade this one`);
    if (recordedAt < this.recordedAt) throw new Error('recordedAt is earlier than that of the event before');
    if (body !== null && !TYPES_WITH_BODY.includes(type)) throw new Error('only a message has a body');
    if (type === 'agent.registered') {
      if (instanceId === NO_AGENT || this.supervisors.has(instanceId))
        throw new Error(`instanceId ${quoted(instanceId)} is empty or was registered before`);
    } else if (!OF_THE_WORKSPACE.includes(type) || instanceId !== NO_AGENT) this.requireAgent(instanceId);
    this.admitData(type, tryDecode(event));
    this.position = position;
    this.recordedAt = recordedAt;
  }

  requireAgent(instanceId: string): void {
    if (!this.supervisors.has(instanceId)) throw new Error(`no earlier line registers the agent ${quoted(instanceId)}`);
  }

  private admitData(type: string, event: Decoded): void {
    if (event.position === 1 && event.instanceId !== LEAD_ID)
      throw new Error(`the first event must register "${LEAD_ID}"`);
    if ('error' in event) {
      const cause = `the event cannot be read (${event.error.replace(/\s+/g, ' ')})`;
      if (STRUCTURAL.includes(type)) throw new Error(cause);
      if (!this.keepUnreadable) throw new Error(`${cause}; --keep-unreadable imports it and marks its agent degraded`);
    } else {
      for (const each of effectsOf(event)) if (each.effect === 'place') this.place(event.instanceId, each.supervisorId);
    }
  }

  private place(instanceId: string, supervisorId: string | undefined): void {
    if (supervisorId !== undefined) this.requireAgent(supervisorId);
    this.supervisors.set(instanceId, supervisorId);
    for (let above = supervisorId, depth = 1; above !== undefined; above = this.supervisors.get(above), depth++) {
      if (depth > LIMITS.supervisionDepth)
        throw new Error(`supervisorId makes a cycle, or a chain deeper than ${LIMITS.supervisionDepth}`);
    }
  }
}
