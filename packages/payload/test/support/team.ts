import { Collisions, holdingsOf } from '@muster/domain';
import fc from 'fast-check';
import { expect } from 'vitest';
import { act, baseline, end, event, START, start, TestAgent, tree, work } from '../../../domain/test/support/agent.ts';
import { anyHistory, awkwardText, SEED } from '../../../domain/test/support/histories.ts';
import {
  bytesOf,
  capToolResult,
  type Member,
  type Moment,
  packCard,
  packPulse,
  RICH_RUNGS,
  renderAgent,
  StatusDraft,
  type StatusQuery,
  type StatusReply,
  unpackCard,
  unpackPulse,
  viewTeam,
  withCursorFilter,
} from '../../src/index.ts';

export const MOMENT: Moment = { asOf: START + 60_000, position: 1_000_000, warnings: [] };

/** An agent with its rows, which many members of a team may share. */
export const project = (agent: TestAgent) => ({ agent, rendering: renderAgent(agent.state) });
type Projected = ReturnType<typeof project>;
export type Seat = Projected & { instanceId: string; name: string };

export class TestTeam {
  readonly members: Member[];
  readonly collisions = new Collisions();
  readonly seats: Map<string, Seat>;

  constructor(
    seats: Seat[],
    readonly moment = MOMENT,
  ) {
    this.seats = new Map(seats.map((seat) => [seat.instanceId, seat]));
    this.members = seats.map(({ instanceId, name, agent, rendering }, index) => {
      this.collisions.set(instanceId, holdingsOf(agent.state));
      return {
        instanceId,
        name,
        supervisorId: 'lead',
        seq: index * 37 + 2,
        presence: agent.presence,
        pulse: unpackPulse(packPulse(rendering.pulse)),
      };
    });
  }

  get view() {
    return viewTeam('lead', this.members, this.moment);
  }

  seat(instanceId: string) {
    return this.seats.get(instanceId) as Seat;
  }

  status({ instanceId, budget = 20_000, ...query }: Partial<StatusQuery> & { instanceId?: string } = {}) {
    const { view } = this;
    const target = view.everyone.find((member) => member.instanceId === instanceId);
    const filter = withCursorFilter(query);
    const allCards = new Map([...this.seats].map(([id, { rendering }]) => [id, rendering.card]));
    const draft = new StatusDraft(view, this.collisions, { ...filter, target, allCards, budget });
    const plan = draft.plan(
      new Map(draft.candidates.map(({ instanceId: id }) => [id, unpackCard(packCard(this.seat(id).rendering.card))])),
    );
    const fetched = new Map(
      plan.sections.map((ref) => [
        Object.values(ref).join(),
        this.seat(ref.instanceId).rendering.sections.get(ref.section)?.[RICH_RUNGS.indexOf(ref.rung)],
      ]),
    );
    return checked<StatusReply>(
      plan.write((...ref) => fetched.get(ref.join()) as string),
      budget,
    );
  }
}

/** What every tool result must be: within the budget, well formed, valid JSON, and untouched by the last guard. */
export function checked<Reply>(content: string, budget: number): Reply & { content: string } {
  expect(bytesOf(content)).toBeLessThanOrEqual(budget);
  expect(capToolResult(content, budget)).toBe(content);
  expect(content.split('\n').length).toBeLessThanOrEqual(250);
  expect(content).not.toMatch(/\\ud[89a-f]/);
  return { ...JSON.parse(content), content };
}

export const namesIn = (reply: Pick<StatusReply, 'roster'>) => Object.values(reply.roster).flat();

/** As heavy as an agent gets in a day: 5 runs, 8 items, 5 acts, a dirty tree and a run open. */
export function busyAgent(issue: number, words = 'rework the checkout flow ', pushed = true) {
  const prose = (chars: number) => [...words.repeat(chars)].slice(0, chars).join('');
  const repo = {
    repo: { name: `shop-${issue}`, githubRepo: `acme/shop-${issue}`, host: 'box', path: `/src/${issue}` },
  };
  const agent = new TestAgent({ mergeAuthority: 'pr' });
  for (const run of [1, 2, 3, 4]) {
    agent.send(
      start(`run-${run}`, { objective: prose(300) }),
      act('pr.open', true, { summary: prose(150), command: prose(300) }),
    );
    for (const key of [`#${run}1`, `#${run}2`].slice(run === 4 ? 1 : 0)) {
      agent.send(
        work(key, { title: prose(200) }),
        event('work.finished', { key, outcome: 'done', detail: prose(300) }),
      );
    }
    agent.send(end('completed', { summary: prose(300) }));
  }
  agent.send(
    start('run-5', { objective: prose(300) }),
    baseline({ 'old.ts': 'a' }, repo),
    work(`#${issue}`, { title: prose(200) }),
  );
  return agent.send(...(pushed ? [act('push.trunk')] : []), tree({ 'old.ts': 'a', 'new.ts': 'b' }, repo));
}

export function teamOf(agents: TestAgent[], moment?: Moment) {
  return new TestTeam(
    agents.map((agent, index) => ({
      ...project(agent),
      instanceId: `a-${String(index).padStart(10, '0')}`,
      name: `Coder ${String(index).padStart(4, '0')} web`,
    })),
    moment,
  );
}

const pool = fc
  .sample(anyHistory, { seed: SEED, numRuns: 60 })
  .map((history) =>
    project(new TestAgent({ mergeAuthority: 'pr', stallAfterSeconds: history.length % 3 ? 900 : 1 }).send(...history)),
  );

const unknownField = {
  code: 'unknown_field',
  message: `"${'\u0001'.repeat(60)}" is not a known field and was dropped.`,
};
const anyMoment = fc.constantFrom(MOMENT, MOMENT, {
  ...MOMENT,
  stale: { eventsBehind: 12_345 },
  warnings: [unknownField],
});
const anyIdentity = fc.oneof(
  { weight: 12, arbitrary: fc.record({ id: fc.constant('a'), name: fc.nat(3000).map((number) => `Coder ${number}`) }) },
  { weight: 1, arbitrary: fc.record({ id: awkwardText(124, ['x', '🧾', '"']), name: awkwardText(80) }) },
);

export const anyBudget = fc.oneof(
  fc.constantFrom(4000, 10_240, 20_000, 24_000),
  fc.integer({ min: 4000, max: 24_000 }),
);

/** From no agents to some hundreds, with any histories and names. */
export const anyTeam = fc
  .tuple(
    fc
      .constantFrom(1, 3, 8, 30, 400)
      .chain((maxLength) => fc.array(fc.tuple(anyIdentity, fc.nat(pool.length - 1)), { maxLength, size: 'max' })),
    anyMoment,
  )
  .map(([seats, moment]) => {
    const team = new TestTeam(
      seats.map(([{ id, name }, index], place) => ({
        ...(pool[index] as Projected),
        instanceId: `${id}${place}`,
        name,
      })),
      moment,
    );
    return Object.assign(team, { [fc.toStringMethod]: () => `a team of ${seats.length}` });
  });
