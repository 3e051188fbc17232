import { randomUUID } from 'node:crypto';
import type { PilotEvent } from '@muster/domain';
import { encodeRequest } from '../harness/connection.ts';
import { areaOf, script as usualScript } from './script.ts';

export type Script = (seat: number, epoch: number) => Generator<PilotEvent, never>;

export class Agent {
  readonly instanceId: string;
  readonly name: string;
  /** The baselines are sent one of the same length, and ignore it. */
  token = 'x'.repeat(42);
  /** Working, with an item in hand and files changed. */
  busy = false;
  private epoch = 0;
  private events: Generator<PilotEvent, never>;

  constructor(
    readonly seat: number,
    private readonly script: Script = usualScript,
  ) {
    this.instanceId = `agent-${seat}`;
    this.name = `${areaOf(seat)} ${seat + 1}`;
    this.events = script(seat, this.epoch);
  }

  /** Every event has a random id, as those of the hooks and the SDK do. */
  next(): PilotEvent {
    const event = this.events.next().value;
    if (event.type === 'tree.observed') this.busy = !event.data.baseline && Boolean(event.data.files?.length);
    else if (event.type === 'work.finished' || event.type === 'run.paused') this.busy = false;
    return { ...event, id: randomUUID() };
  }

  /** Goes on as the agent of `seat` would begin, under run ids and keys not used before. */
  restartAs(seat: number): void {
    this.events = this.script(seat, ++this.epoch);
  }

  request(events: PilotEvent[]): Buffer {
    return encodeRequest('POST', `/v1/instances/${this.instanceId}/events`, this.token, { events });
  }

  nextRequest(events = 1): Buffer {
    return this.request(Array.from({ length: events }, () => this.next()));
  }
}

export interface Report {
  agent: Agent;
  event: PilotEvent;
}

/** Two fleets of one size report the same events. */
export class Fleet {
  readonly agents: Agent[];
  private turn = 0;

  constructor(size: number, script?: Script) {
    this.agents = Array.from({ length: size }, (_, seat) => new Agent(seat, script));
  }

  nextAgent(): Agent {
    return this.agents[this.turn++ % this.agents.length] as Agent;
  }

  *history(eventsEach: number): Generator<Report> {
    for (let count = 0; count < eventsEach; count++)
      for (const agent of this.agents) yield { agent, event: agent.next() };
  }

  /** A history, and then as much more as leaves every agent busy. */
  *busyHistory(eventsEach: number): Generator<Report> {
    yield* this.history(eventsEach);
    for (const agent of this.agents) while (!agent.busy) yield { agent, event: agent.next() };
  }
}
