import { z } from 'zod';
import { defineEvent, noFacts } from '../events/define-event.ts';
import { settingLines, who } from '../events/sentence.ts';
import { agentConfig } from '../input/agent-config.ts';
import { count, identifier, inRun, prose, shortName } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { withdrawOrders } from '../orders/events.ts';
import { rulesOf } from '../rules/events.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT } from '../state/kept.ts';
import { shorten } from '../text/shorten.ts';
import { counted } from '../warnings/own-warnings.ts';
import { forgetPromptedWork } from '../work/fold-work.ts';

const profile = z.object({ name: z.string(), supervisorId: z.string().optional(), config: agentConfig });

function setProfile({ state }: Draft, { data }: Logged<z.infer<typeof profile>>): void {
  state.config = { name: data.name, supervisorId: data.supervisorId, ...rulesOf(data.config, state.config?.inherited) };
}

function profileLines({ name, supervisorId, config }: z.infer<typeof profile>): string[] {
  return [`Named ${name}, reporting to ${supervisorId ?? 'nobody'}.`, ...settingLines(config)];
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
    sentence: (data) => ['Joined the workspace', ...profileLines(data)],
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
    sentence: (data) => ['Its settings were changed', ...profileLines(data)],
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
    sentence: ({ by }) => [`${who(by)} closed it`],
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
    sentence: () => ['Was closed, after a long time offline'],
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
    sentence: () => ['Came back, and was opened again'],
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
      stopEndsTurn: z.boolean().optional(),
    }),
    upgrade: null,
    facts: noFacts,
    fold(draft, { data: { runId: _, ...connection } }) {
      const { state } = draft;
      if (connection.conversationId !== state.connectivity.conversationId) state.core.background = undefined;
      if (connection.actsAsLead && !state.connectivity.actsAsLead) forgetPromptedWork(draft);
      state.connectivity = connection;
      if (connection.repo !== undefined) state.core.closed = undefined;
    },
    // A closed Pilot takes no goal, so it could never open the run that would reopen it.
    effects: { retire: ({ repo }) => (repo === undefined ? undefined : { retired: false }) },
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'made',
    text: 'json',
    sentence: ({ engine, version, host }) => [
      ['Connected', engine && `through ${engine}`, version, host && `on ${host}`].filter(Boolean).join(' '),
    ],
    neverErase: ['orders', 'conversationId'],
  }),
  defineEvent({
    type: 'agent.disconnected',
    writer: 'pilot',
    data: z.object({ ...inRun, reason: prose().optional() }),
    upgrade: null,
    facts: noFacts,
    fold({ state }) {
      state.core.background = undefined;
    },
    effects: {},
    progress: false,
    wakes: true,
    milestone: true,
    contact: 'ended',
    text: ['reason'],
    sentence: ({ reason }) => ['Disconnected', reason],
    neverErase: [],
  }),
  /** The whole list of the commands that go on beside the conversation. */
  defineEvent({
    type: 'background.listed',
    writer: 'pilot',
    data: z.object({ ...inRun, commands: z.array(prose()).max(LIMITS.backgroundCommands) }),
    upgrade: null,
    facts: noFacts,
    fold({ state }, { data: { commands } }) {
      state.core.background = commands.length > 0 ? commands.map((each) => shorten(each, KEPT.orderChars)) : undefined;
    },
    effects: {},
    progress: false,
    wakes: false,
    milestone: false,
    contact: 'made',
    text: ['commands'],
    sentence: ({ commands }) => [`Left ${counted(commands.length, 'command')} running`, ...commands],
    neverErase: [],
  }),
  /** Ends a part of a long spool, and holds until the agent's next event. It was not there when they happened, so it is no contact. */
  defineEvent({
    type: 'events.waiting',
    writer: 'pilot',
    data: z.object({ ...inRun, count }),
    upgrade: null,
    facts: noFacts,
    fold({ state }, { data }) {
      state.core.catchingUp = data.count > 0 || undefined;
    },
    effects: {},
    progress: false,
    wakes: true,
    milestone: false,
    contact: 'none',
    text: 'json',
    sentence: ({ count }) => [`Had ${counted(count, 'newer event')} still to send`],
    neverErase: [],
  }),
];
