import type { Agent, Fleet } from './fleet.ts';

/** Requests for clients that each report for agents of their own, so that an agent's events stay in order. */
export class Feed {
  private readonly lanes: { agents: Agent[]; made: number; ready: Buffer[] }[];

  constructor(
    fleet: Fleet,
    clients: number,
    private readonly eventsEach: number,
  ) {
    this.lanes = Array.from({ length: clients }, (_, lane) => ({
      agents: fleet.agents.filter((_agent, seat) => seat % clients === lane),
      made: 0,
      ready: [],
    }));
  }

  /** Encodes `requests` ahead, so that no turn pays for making them. A client that runs out makes more as it goes. */
  clients(requests: number): (() => Buffer)[] {
    return this.lanes.map((lane) => {
      const make = (): Buffer => (lane.agents[lane.made++ % lane.agents.length] as Agent).nextRequest(this.eventsEach);
      while (lane.ready.length < requests / this.lanes.length) lane.ready.push(make());
      return () => lane.ready.shift() ?? make();
    });
  }
}
