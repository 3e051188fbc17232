import {
  type Database,
  loadAgents,
  type News,
  type Notified,
  type Progress,
  readFleet,
  readSummaries,
  type StoredAgent,
} from '@muster/db';
import { type AgentState, type Core, judge, type Presence, promisesHeartbeats, type Verdict } from '@muster/domain';
import { type PackedPulse, type Pulse, unpackPulse } from '@muster/payload';
import { needNotice } from './notices.ts';

/** Heartbeats to wait for after an outage. */
const GRACE_BEATS = 3;

/** An agent that needs a person. */
interface Needy {
  instanceId: string;
  name: string;
  pulse: Pulse;
  presence: Presence;
  verdict: Verdict;
}

interface Clock {
  judgedAt: number;
  /** For how long this worker has been looking without a break. */
  watchedMs: number;
}

async function readNeedy(db: Database, progress: Progress, at: number): Promise<Needy[]> {
  const fleet = await readFleet<PackedPulse>(db, progress);
  return fleet.flatMap(({ instanceId, name, supervisorId, pulse: packed, presence }) => {
    if (!packed) return [];
    const pulse = unpackPulse(packed);
    // A question to a Lead is the owner's only at the top, so below it the agent is judged as if it had asked none.
    if (supervisorId !== null) pulse.askedAt = 0;
    const verdict = judge(pulse, presence, at);
    const needy = verdict.activity === 'needs_input' || verdict.activity === 'stalled';
    return needy ? { instanceId, name, pulse, presence, verdict } : [];
  });
}

/** Tells one time of need from the next, even where no scan fell between them. */
function markOf({ verdict: { activity, reason }, pulse }: Needy, core: string | undefined): string {
  if (activity === 'stalled') return `${activity} ${pulse.progressAt || pulse.queuedSince}`;
  return `${reason} ${core ? (JSON.parse(core) as Core).lastRunEndedAt : pulse.askedAt || pulse.pausedUntil}`;
}

const idsOf = (agents: Needy[]): string[] => agents.map(({ instanceId }) => instanceId);

/** While Muster was down, no heartbeat could arrive: that silence is not the agent's. */
const mayYetBeat = ({ verdict, pulse, presence }: Needy, watchedMs: number): boolean =>
  verdict.reason === 'no_contact' &&
  promisesHeartbeats(pulse, presence) &&
  watchedMs < GRACE_BEATS * presence.everySeconds * 1000;

const predatesWebhook = ({ verdict, pulse, presence }: Needy, notified: Notified): boolean =>
  !notified.looked &&
  pulse.changedAt <= notified.position &&
  judge(pulse, presence, notified.judgedAt).activity === verdict.activity;

/** The agents that began or ceased to need a person since the last scan, with a notice for each that began. */
export async function changedNeeds(
  db: Database,
  progress: Progress,
  notified: Notified,
  { judgedAt, watchedMs }: Clock,
): Promise<Pick<News, 'marks' | 'notices'>> {
  const needy = await readNeedy(db, progress, judgedAt);
  const ended = needy.filter(({ verdict }) => verdict.reason === 'needs_human');
  const cores = await readSummaries(db, progress, 'core', idsOf(ended));

  const marks: News['marks'] = new Map([...notified.marks.keys()].map((instanceId) => [instanceId, null]));
  const toNotify: Needy[] = [];
  for (const agent of needy) {
    marks.delete(agent.instanceId);
    const mark = markOf(agent, cores.get(agent.instanceId));
    const isOld = predatesWebhook(agent, notified);
    if (mark === notified.marks.get(agent.instanceId) || (!isOld && mayYetBeat(agent, watchedMs))) continue;
    marks.set(agent.instanceId, mark);
    if (!isOld) toNotify.push(agent);
  }

  const stored = await loadAgents(db, progress, idsOf(toNotify));
  const stateOf = ({ instanceId }: Needy): AgentState => (stored.get(instanceId) as StoredAgent).state;
  return { marks, notices: toNotify.map((agent) => needNotice(agent, stateOf(agent), progress.checkpoint, judgedAt)) };
}
