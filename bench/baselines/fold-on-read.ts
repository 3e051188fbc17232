// Muster's status reply with no projection: each request folds the log, and renders only the agents that may ship.
import { LEAD_ID, listWorkspaces, openDatabase, readEvents } from '@muster/db';
import {
  AgentReplay,
  type AgentState,
  Collisions,
  holdingsOf,
  type LogEvent,
  NO_PRESENCE,
  ownWarningsOf,
  treeCountsOf,
  unacknowledged,
  vitalsOf,
} from '@muster/domain';
import { type Member, type Pulse, RICH_RUNGS, renderAgent, StatusDraft, viewTeam } from '@muster/payload';
import { DATABASE_URL, POOL_SIZE, serve } from './serve.ts';

const DEFAULT_BUDGET = 20_000;
const PAGE = { limit: 50_000, maxBytes: 64_000_000 };

const db = openDatabase(DATABASE_URL, { poolSize: POOL_SIZE });
const workspaceId = (await listWorkspaces(db))[0]?.id ?? 0;

async function foldLog(): Promise<{ agents: Map<string, { seq: number; replay: AgentReplay }>; position: number }> {
  const agents = new Map<string, { seq: number; replay: AgentReplay }>();
  for (let position = 0; ; ) {
    const events = await readEvents(db, workspaceId, { after: position, ...PAGE });
    if (events.length === 0) return { agents, position };
    for (const event of events) {
      position = event.position;
      const agent = agents.get(event.instanceId) ?? { seq: position, replay: new AgentReplay() };
      agents.set(event.instanceId, agent);
      agent.replay.apply({ ...event, data: JSON.parse(event.data) } as LogEvent);
    }
  }
}

function pulseOf(state: AgentState): Pulse {
  return Object.assign(vitalsOf(state), unacknowledged(state.acts), {
    changedAt: state.core.changedAt,
    leftover: treeCountsOf(state)?.leftover ?? 0,
    unpushed: state.repo?.snapshot?.unpushed ?? 0,
    ownWarnings: ownWarningsOf(state).length,
    summaryBytes: 0,
    holdingsDigest: '',
    takesGoalsOf: '',
  });
}

async function status(): Promise<string> {
  const { agents, position } = await foldLog();
  agents.delete(LEAD_ID);
  const collisions = new Collisions();
  const members = [...agents].map(([instanceId, { seq, replay }]): Member => {
    collisions.set(instanceId, holdingsOf(replay.state));
    const name = replay.state.config?.name ?? instanceId;
    return { instanceId, name, supervisorId: LEAD_ID, seq, presence: NO_PRESENCE, pulse: pulseOf(replay.state) };
  });
  const view = viewTeam(LEAD_ID, members, { asOf: Date.now(), position, warnings: [] });
  const draft = new StatusDraft(view, collisions, { budget: DEFAULT_BUDGET });
  const rendered = new Map(
    draft.candidates.map(({ instanceId }) => [
      instanceId,
      renderAgent(agents.get(instanceId)?.replay.state as AgentState),
    ]),
  );
  return draft
    .plan(new Map([...rendered].map(([instanceId, { card }]) => [instanceId, card])))
    .write(
      (instanceId, section, rung) => rendered.get(instanceId)?.sections.get(section)?.[RICH_RUNGS.indexOf(rung)] ?? '',
    );
}

await serve((app) => app.get('/status', async () => ({ success: true, content: await status() })));
