import { z } from 'zod';
import { defineEvent, noChange, noFacts } from '../events/define-event.ts';
import { agentConfig } from '../input/agent-config.ts';
import { identifier, inRun, prose, shortName } from '../input/fields.ts';
import { withdrawOrders } from '../orders/events.ts';
import { rulesOf } from '../rules/events.ts';
import type { Draft, Logged } from '../state/draft.ts';

const profile = z.object({ name: z.string(), supervisorId: z.string().optional(), config: agentConfig });

function setProfile({ state }: Draft, { data }: Logged<z.infer<typeof profile>>): void {
  state.config = { name: data.name, supervisorId: data.supervisorId, ...rulesOf(data.config, state.config?.inherited) };
}

export const AGENT_EVENTS = [
  defineEvent({
    type: 'agent.registered',
    writer: 'server',
    data: profile.extend({ machine: z.string().optional() }),
    upgrade: null,
    facts: noFacts,
    fold: setProfile,
    effects: { place: (data) => data },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: 'json',
    neverErase: ['supervisorId', 'machine', 'config.mergeAuthority', 'config.team.mergeAuthority'],
  }),
  /** Holds the whole profile after the change, so a replay merges nothing. */
  defineEvent({
    type: 'agent.changed',
    writer: 'server',
    data: profile,
    upgrade: null,
    facts: noFacts,
    fold: setProfile,
    effects: { place: (data) => data },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: 'json',
    neverErase: ['supervisorId', 'config.mergeAuthority', 'config.team.mergeAuthority'],
  }),
  defineEvent({
    type: 'agent.closed',
    writer: 'server',
    data: z.object({ by: z.string() }),
    upgrade: null,
    facts: noFacts,
    fold(draft, event) {
      draft.state.core.closed = true;
      withdrawOrders(draft, event);
    },
    effects: { close: () => ({}) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: [],
    neverErase: ['by'],
  }),
  /** The server closes an agent that is long gone and holds nothing, and reopens it at its next contact. */
  defineEvent({
    type: 'agent.retired',
    writer: 'server',
    data: z.object({}),
    upgrade: null,
    facts: noFacts,
    fold(draft, event) {
      draft.state.core.closed = true;
      withdrawOrders(draft, event);
    },
    effects: { close: () => ({}), retire: () => ({ retired: true }) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: [],
    neverErase: [],
  }),
  defineEvent({
    type: 'agent.returned',
    writer: 'server',
    data: z.object({}),
    upgrade: null,
    facts: noFacts,
    fold({ state }) {
      state.core.closed = undefined;
    },
    effects: { retire: () => ({ retired: false }) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'none',
    text: [],
    neverErase: [],
  }),
  /** Each connection describes the Pilot afresh: a seat may pass from one client to another. */
  defineEvent({
    type: 'agent.connected',
    writer: 'pilot',
    data: z.object({
      ...inRun,
      host: shortName.optional(),
      engine: shortName.optional(),
      version: shortName.optional(),
      repo: shortName.optional(),
      conversationId: identifier.optional(),
      actsAsLead: z.boolean().optional(),
      orders: z.enum(['loop', 'hooks', 'none']).optional(),
      reportsCost: z.boolean().optional(),
      reportsTokens: z.boolean().optional(),
      enforcesAuthority: z.boolean().optional(),
    }),
    upgrade: null,
    facts: noFacts,
    fold({ state }, { data: { runId: _, ...connection } }) {
      state.connectivity = connection;
    },
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: 'json',
    neverErase: ['orders', 'conversationId'],
  }),
  defineEvent({
    type: 'agent.disconnected',
    writer: 'pilot',
    data: z.object({ ...inRun, reason: prose().optional() }),
    upgrade: null,
    facts: noFacts,
    fold: noChange,
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'ended',
    text: ['reason'],
    neverErase: [],
  }),
];
